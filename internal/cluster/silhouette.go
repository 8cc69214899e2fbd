package cluster

import (
	"math"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Silhouette is the mean over points of (b − a) / max(a, b), where a is a point's
// mean distance to the others of its cluster, and b that to the nearest other
// cluster. A point that is alone in its cluster, or has no other, counts as 0.
func Silhouette(points matrix.Dense, clusters []int, k int) float64 {
	sizes, sums := make([]float64, k), make([]float64, k)
	for _, c := range clusters {
		sizes[c]++
	}
	m, squares := linear.NewMultiplier(1), squaredLengths(points)
	defer m.Close()
	var total float64
	for start := 0; start < points.Rows; start += blockRows {
		products := m.Scores(points.Slice(start, min(start+blockRows, points.Rows)), points, nil)
		for i := range products.Rows {
			clear(sums)
			for j, product := range products.Row(i) {
				if j != start+i {
					sums[clusters[j]] += math.Sqrt(max(float64(squares[start+i]+squares[j]-2*product), 0))
				}
			}
			total += PointSilhouette(sums, sizes, clusters[start+i])
		}
	}
	return total / float64(points.Rows)
}

// PointSilhouette is one point's silhouette, from the sums of its distances to each cluster.
func PointSilhouette(sums, sizes []float64, own int) float64 {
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
