package assess

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
)

const voters = 5

// Importance says how much k clusters of the whole job rest on each view, in shares
// that sum to 1. A view counts by how often a sample's nearest neighbours in it
// are of the sample's cluster, beyond chance, and by how many samples have it.
func (s *Views) Importance(ctx context.Context, clusters []int, k int) ([]float64, error) {
	shares, total := make([]float64, len(s.balanced)), 0.0
	for v, view := range s.job.Views {
		present := view.Rows()
		nearest, err := cluster.Others(ctx, matrix.Take(s.balanced[v], present), voters, s.job.Threads)
		if err != nil {
			return nil, err
		}
		own := make([]int, len(present))
		for i, row := range present {
			own[i] = clusters[s.rows[row]]
		}
		shares[v] = max(kappa(own, nearest, k), 0) * float64(len(present))
		total += shares[v]
	}
	if total == 0 {
		return slices.Repeat([]float64{1 / float64(len(shares))}, len(shares)), nil
	}
	for v := range shares {
		shares[v] /= total
	}
	return shares, nil
}

// kappa is Cohen's kappa between the clusters of points and of their neighbours:
// 1 if they always agree, and 0 if they do by chance alone.
func kappa(clusters []int, nearest [][]int, k int) float64 {
	var pairs, agreeing, byChance float64
	ofPoints, ofNeighbours := make([]float64, k), make([]float64, k)
	for i, others := range nearest {
		for _, j := range others {
			pairs++
			ofPoints[clusters[i]]++
			ofNeighbours[clusters[j]]++
			if clusters[i] == clusters[j] {
				agreeing++
			}
		}
	}
	for c := range k {
		byChance += ofPoints[c] * ofNeighbours[c] / max(pairs, 1)
	}
	if byChance == pairs {
		return 0
	}
	return (agreeing - byChance) / (pairs - byChance)
}
