package tsne

import (
	"context"
	"math"
	"slices"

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

// gaussian returns probabilities in proportion to exp(−β·square), with the β that
// gives them the perplexity. It finds log β by bisection.
func gaussian(squares []float64, perplexity float64) []float64 {
	const halvings, tolerance = 30, 1e-3
	least, width := slices.Min(squares), max(slices.Max(squares)-slices.Min(squares), math.SmallestNonzeroFloat32)
	weights, total := make([]float64, len(squares)), 0.0
	low, high := -10.0, 30.0
	for range halvings {
		middle := (low + high) / 2
		beta, energy := math.Exp(middle)/width, 0.0
		total = 0
		for j, square := range squares {
			weights[j] = math.Exp(-beta * (square - least))
			total += weights[j]
			energy += weights[j] * beta * (square - least)
		}
		excess := math.Log(total) + energy/total - math.Log(perplexity)
		if math.Abs(excess) < tolerance {
			break
		}
		if excess > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	for j := range weights {
		weights[j] /= total
	}
	return weights
}
