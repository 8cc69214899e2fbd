package assess

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
)

// Clusters count as stable from the first of these stabilities, and as unstable up to the second.
const (
	Stable   = 0.8
	Unstable = 0.5
)

// Agreement compares k clusters with their refits.
type Agreement struct {
	// Overall is the mean adjusted Rand index, or 0 if that is less.
	Overall float64
	// Clusters holds the mean of each one's highest Jaccard index.
	Clusters []float64
	// Samples holds, for each, the mean share of its cluster that a refit puts with it, times the
	// share of its cluster in the refit that is of its own.
	Samples []float32
}

// Agree takes the clusters of some samples, and those that each refit gives to them.
func Agree(clusters []int, k int, refits [][]int) Agreement {
	a := Agreement{Overall: Overall(clusters, refits), Clusters: make([]float64, k), Samples: make([]float32, len(clusters))}
	sizes := sizesOf(clusters, k)
	for _, refit := range refits {
		if isOne(refit) {
			continue
		}
		overlaps, found, shared := cluster.Overlaps(clusters, refit), sizesOf(refit, slices.Max(refit)+1), map[[2]int]float64{}
		for _, o := range overlaps {
			shared[[2]int{o.From, o.To}] = float64(o.Count)
		}
		for c, jaccard := range cluster.Jaccards(overlaps) {
			a.Clusters[c] += jaccard
		}
		for i, c := range clusters {
			count := shared[[2]int{c, refit[i]}]
			a.Samples[i] += float32(count / sizes[c] * count / found[refit[i]])
		}
	}
	for c := range a.Clusters {
		a.Clusters[c] /= float64(len(refits))
	}
	for i := range a.Samples {
		a.Samples[i] /= float32(len(refits))
	}
	return a
}

// Overall is that field of an Agreement.
func Overall(clusters []int, refits [][]int) (mean float64) {
	for _, refit := range refits {
		if !isOne(refit) {
			mean += max(cluster.AdjustedRand(cluster.Overlaps(clusters, refit)), 0)
		}
	}
	return mean / float64(len(refits))
}

// isOne says that a refit found no clusters, and so agrees with none.
func isOne(refit []int) bool { return slices.Min(refit) == slices.Max(refit) }

func sizesOf(clusters []int, k int) []float64 {
	sizes := make([]float64, k)
	for _, c := range clusters {
		sizes[c]++
	}
	return sizes
}

// Together returns, for each two of the given samples, the share of the refits that have them in one cluster.
func Together(samples []int, refits [][]int) [][]float32 {
	shares := make([][]float32, len(samples))
	for i, a := range samples {
		shares[i] = make([]float32, len(samples))
		for j, b := range samples {
			for _, refit := range refits {
				if refit[a] == refit[b] {
					shares[i][j]++
				}
			}
			shares[i][j] /= float32(len(refits))
		}
	}
	return shares
}

// Spread takes a value for each of some rows of an embedding, which rise and include every cluster. It gives
// each other row the mean value of the nearest of them in its own cluster.
func Spread(ctx context.Context, embedding matrix.Dense, clusters, rows []int, values []float32, threads int) ([]float32, error) {
	const asked, chunkRows = 3, 1 << 14
	spread := make([]float32, len(clusters))
	for _, members := range cluster.Members(clusters, slices.Max(clusters)+1) {
		var known, others []int
		for _, row := range members {
			if place, found := slices.BinarySearch(rows, row); found {
				known, spread[row] = append(known, row), values[place]
			} else {
				others = append(others, row)
			}
		}
		candidates := matrix.Take(embedding, known)
		for chunk := range slices.Chunk(others, chunkRows) {
			found, err := graph.Euclidean.Search(ctx, matrix.Take(embedding, chunk), candidates, asked, threads)
			if err != nil {
				return nil, err
			}
			for i, nearest := range found.Rows {
				for _, place := range nearest {
					spread[chunk[i]] += spread[known[place]]
				}
				spread[chunk[i]] /= float32(len(nearest))
			}
		}
	}
	return spread, nil
}
