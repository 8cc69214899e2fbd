package tsne

import (
	"context"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// Anchors is the most points that shape a map. More would take longer, and hardly change it.
const Anchors = 5000

// placeAmong puts each point where its nearest anchors draw it, on a map that stays as it is. It starts at the
// nearest, and far places draw it only weakly, so it never lands between two clusters.
func placeAmong(ctx context.Context, points, anchors matrix.Dense, places []Point, threads int) ([]Point, error) {
	const neighbours, perplexity, moves = 10, 5, 2
	found, err := graph.Euclidean.Search(ctx, points, anchors, neighbours, threads)
	if err != nil {
		return nil, err
	}
	placed, pool := make([]Point, points.Rows), kernel.NewPool(threads)
	defer pool.Close()
	pool.Run(points.Rows, func(i, _ int) {
		nearest, squares := found.Rows[i], make([]float64, neighbours)
		for rank, distance := range found.Distances[i] {
			squares[rank] = float64(distance) * float64(distance)
		}
		at, weights := places[nearest[0]], gaussian(squares, perplexity)
		for range moves {
			var sum Point
			var total float32
			for rank, j := range nearest {
				dx, dy := places[j].X-at.X, places[j].Y-at.Y
				pull := float32(weights[rank]) / (1 + dx*dx + dy*dy)
				sum, total = Point{sum.X + pull*dx, sum.Y + pull*dy}, total+pull
			}
			at = Point{at.X + sum.X/total, at.Y + sum.Y/total}
		}
		placed[i] = at
	})
	return placed, nil
}
