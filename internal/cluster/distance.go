package cluster

import (
	"context"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// blockRows is how many rows' inner products are held at once.
const blockRows = 192

var kernels = kernel.Best()

// SquaredDistance returns the square of the Euclidean distance between a and b.
func SquaredDistance(a, b []float32) float64 {
	var sum float64
	for j, x := range a {
		d := float64(x) - float64(b[j])
		sum += d * d
	}
	return sum
}

// EachSquaredDistances visits each point, on any of the team's threads, with its squared
// distances to all the points. They come from inner products, so the points should lie around the origin.
func EachSquaredDistances(ctx context.Context, team linear.Team, points matrix.Dense, visit func(i int, squares []float32)) error {
	lengths := linear.SquaredLengths(points)
	return team.EachBlock(ctx, points.Rows, blockRows, func(m *linear.Multiplier, from, to int) {
		products := m.Scores(points.Slice(from, to), points, nil)
		for i := from; i < to; i++ {
			squares := products.Row(i - from)
			for j, product := range squares {
				if squares[j] = lengths[i] + lengths[j] - 2*product; squares[j] < 0 {
					squares[j] = 0
				}
			}
			squares[i] = 0
			visit(i, squares)
		}
	})
}
