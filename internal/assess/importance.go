package assess

import (
	"slices"

	"github.com/facetclust/facet/internal/graph"
)

// Importance says how much k clusters of the whole job rest on each view, in shares
// that sum to 1. A view counts by how often a sample's nearest neighbours in it
// are of the sample's cluster, beyond chance, and by how many samples have it.
func (s *Views) Importance(clusters []int, k int) []float64 {
	sampled := make([]int, len(s.rows))
	for i, row := range s.rows {
		sampled[i] = clusters[row]
	}
	shares, total := make([]float64, len(s.nearest)), 0.0
	for v, nearest := range s.nearest {
		// A view whose samples are all of one cluster tells none apart.
		if cohesion := graph.CohesionOf(nearest, sampled, k); cohesion.ByChance < cohesion.Links {
			shares[v] = max(cohesion.Kappa(), 0) * cohesion.Links
		}
		total += shares[v]
	}
	if total == 0 {
		return slices.Repeat([]float64{1 / float64(len(shares))}, len(shares))
	}
	for v := range shares {
		shares[v] /= total
	}
	return shares
}
