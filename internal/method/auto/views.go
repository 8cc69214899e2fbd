package auto

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/balance"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// view is a balanced view: its rows have a mean length of 1, and absent ones are zeros.
type view struct {
	matrix.Dense
	present []bool
}

func balanced(ctx context.Context, job method.Job, balancer balance.Balancer) ([]view, error) {
	values, err := balancer.Apply(ctx, job)
	views := make([]view, len(values))
	for v := range views {
		views[v] = view{values[v], job.Views[v].Present}
	}
	return views, err
}

// take returns the given rows of each view.
func take(views []view, rows []int) []view {
	taken := make([]view, len(views))
	for v, whole := range views {
		taken[v] = view{matrix.Take(whole, rows), make([]bool, len(rows))}
		for i, row := range rows {
			taken[v].present[i] = whole.present[row]
		}
	}
	return taken
}

// countViews returns how many of the views each sample has.
func countViews(views []view) []int {
	counts := make([]int, views[0].Rows)
	for _, v := range views {
		for row, present := range v.present {
			if present {
				counts[row]++
			}
		}
	}
	return counts
}

// withAny lists the samples that have one of the views or more.
func withAny(views []view) []int {
	var rows []int
	for row, count := range countViews(views) {
		if count > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// nearest returns count other samples for each, or all if there are fewer. Two samples
// score 1 − distance²/2 in each view that both have. That is about 0 for strangers,
// and so 0 is what a view scores that either lacks.
func nearest(ctx context.Context, views []view, count, threads int) ([][]int, error) {
	queries := matrix.Dense{Rows: views[0].Rows}
	for _, v := range views {
		queries.Cols += v.Cols + 2
	}
	candidates := queries
	for i := range queries.Rows {
		for _, v := range views {
			// The score is x·y + (1 − |x|²)/2 + (1 − |y|²)/2, so two more columns make it one product.
			var has, slack float32
			if v.present[i] {
				has, slack = 1, float32(1-linear.Dot(v.Row(i), v.Row(i)))/2
			}
			queries.Data = append(append(queries.Data, v.Row(i)...), has, slack)
			candidates.Data = append(append(candidates.Data, v.Row(i)...), slack, has)
		}
	}
	lists, err := cluster.Neighbours(ctx, queries, candidates, count+1, threads)
	for i, list := range lists {
		list = slices.DeleteFunc(list, func(j int) bool { return j == i })
		lists[i] = list[:min(count, len(list))]
	}
	return lists, err
}
