package cluster

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// Neighbours returns, for each query, the count rows of candidates that have the
// largest inner products with it, or all if there are fewer. The nearest comes
// first, and the earlier row among equals. The search is exact.
func Neighbours(ctx context.Context, queries, candidates matrix.Dense, count, threads int) ([][]int, error) {
	neighbours := make([][]int, queries.Rows)
	blocks := (queries.Rows + blockRows - 1) / blockRows
	err := forEach(ctx, blocks, threads, func(b int) {
		m := newMultiplier()
		asking := block(queries, b*blockRows)
		lists := make([]shortlist, asking.Rows)
		for start := 0; start < candidates.Rows && ctx.Err() == nil; start += blockRows {
			products := m.products(asking, block(candidates, start))
			for i := range lists {
				lists[i].offer(products.Row(i), start, count)
			}
		}
		for i, list := range lists {
			neighbours[b*blockRows+i] = list.rows
		}
	})
	if err != nil {
		return nil, err
	}
	return neighbours, nil
}

// shortlist holds the best rows so far, by falling score.
type shortlist struct {
	rows   []int
	scores []float32
}

// offer considers the rows from first on, and keeps at most limit.
func (s *shortlist) offer(scores []float32, first, limit int) {
	for j, score := range scores {
		place := len(s.scores)
		for place > 0 && score > s.scores[place-1] {
			place--
		}
		if place < limit {
			kept := min(len(s.rows), limit-1)
			s.rows = slices.Insert(s.rows[:kept], place, first+j)
			s.scores = slices.Insert(s.scores[:kept], place, score)
		}
	}
}
