package tsne

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// link is the probability pᵢⱼ of a point i and its neighbour j. All links sum to 1.
type link struct {
	to     int32
	weight float32
}

// affinities returns each point's links, which are symmetric.
func affinities(ctx context.Context, points matrix.Dense, perplexity, threads int) ([][]link, error) {
	// The customary 3·perplexity neighbours take half as long again, for links that weigh little.
	found, err := graph.Others(ctx, points, 2*perplexity, threads)
	if err != nil {
		return nil, err
	}
	nearest, pool := found.Rows, kernel.NewPool(threads)
	defer pool.Close()
	conditional := make([][]float64, points.Rows)
	pool.Run(points.Rows, func(i, _ int) {
		squares := make([]float64, len(nearest[i]))
		for rank, j := range nearest[i] {
			squares[rank] = cluster.SquaredDistance(points.Row(i), points.Row(j))
		}
		conditional[i] = gaussian(squares, float64(perplexity))
	})
	links := make([][]link, points.Rows)
	for i, others := range nearest {
		for rank, j := range others {
			weight := float32(conditional[i][rank] / float64(2*points.Rows))
			links[i], links[j] = append(links[i], link{int32(j), weight}), append(links[j], link{int32(i), weight})
		}
	}
	pool.Run(points.Rows, func(i, _ int) { links[i] = merged(links[i]) })
	// One block is quicker to read through at every step.
	block := slices.Concat(links...)
	for i, some := range links {
		links[i], block = block[:len(some)], block[len(some):]
	}
	return links, nil
}

// merged adds up the links that lead to the same point.
func merged(links []link) []link {
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.to, b.to) })
	kept := links[:1]
	for _, l := range links[1:] {
		if last := &kept[len(kept)-1]; last.to == l.to {
			last.weight += l.weight
		} else {
			kept = append(kept, l)
		}
	}
	return kept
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
