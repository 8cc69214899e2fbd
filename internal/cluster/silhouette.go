package cluster

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Silhouettes returns (b − a) / max(a, b) for each point, where a is its mean distance
// to the others of its cluster, and b that to the nearest other cluster. A point that is
// alone in its cluster, or has no other cluster, gets 0.
func Silhouettes(ctx context.Context, points matrix.Dense, clusters []int, k, threads int) ([]float64, error) {
	sizes, values := make([]float64, k), make([]float64, points.Rows)
	for _, c := range clusters {
		sizes[c]++
	}
	return values, EachSquaredDistances(ctx, linear.NewTeam(threads), points, func(i int, squares []float32) {
		sums := make([]float64, k)
		for j, square := range squares {
			sums[clusters[j]] += math.Sqrt(float64(square))
		}
		values[i] = silhouette(sums, sizes, clusters[i])
	})
}

// MeanSilhouette is the mean of Silhouettes.
func MeanSilhouette(ctx context.Context, points matrix.Dense, clusters []int, k, threads int) (float64, error) {
	values, err := Silhouettes(ctx, points, clusters, k, threads)
	var total float64
	for _, value := range values {
		total += value
	}
	return total / float64(points.Rows), err
}

// silhouette takes the sums of one point's distances to each cluster.
func silhouette(sums, sizes []float64, own int) float64 {
	within, between := sums[own]/(sizes[own]-1), math.Inf(1)
	for c, size := range sizes {
		if c != own && size > 0 {
			between = min(between, sums[c]/size)
		}
	}
	if sizes[own] == 1 || math.IsInf(between, 1) || within == between {
		return 0
	}
	return (between - within) / max(within, between)
}
