package auto

import (
	"context"
	"errors"
	"math/rand/v2"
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

// inputs makes the network's views from a job's. A whole job's would take as
// much memory as its files, so they are only ever made for a sample or a chunk.
type inputs struct {
	// positions lists the job's views that are in use, and balancer has an element for each.
	positions []int
	balancer  balance.Balancer
}

// newInputs takes a balancer of all the views, and a mark for each that is 1 if it is in use.
func newInputs(balancer balance.Balancer, marks []float32) (inputs, error) {
	if len(marks) != len(balancer) || !slices.Contains(marks, 1) {
		return inputs{}, errors.New("the model is damaged: it does not say which views it uses; fit it again")
	}
	var in inputs
	for v, mark := range marks {
		if mark == 1 {
			in.positions, in.balancer = append(in.positions, v), append(in.balancer, balancer[v])
		}
	}
	return in, nil
}

// of returns the views in use of all the job's samples.
func (in inputs) of(ctx context.Context, job method.Job) ([]view, error) {
	all := job.Views
	job.Views = nil
	for _, v := range in.positions {
		job.Views = append(job.Views, all[v])
	}
	values, err := in.balancer.Apply(ctx, job)
	views := make([]view, len(values))
	for v := range views {
		views[v] = view{values[v], job.Views[v].Present}
	}
	return views, err
}

// sample returns the views in use of at most limit random samples, of those that have any.
func (in inputs) sample(ctx context.Context, job method.Job, limit int, random *rand.Rand) ([]view, error) {
	rows := make([]int, 0, job.Samples())
	for row := range job.Samples() {
		if slices.ContainsFunc(in.positions, func(v int) bool { return job.Views[v].Present[row] }) {
			rows = append(rows, row)
		}
	}
	return in.of(ctx, job.Only(method.Sample(rows, limit, random)))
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

// nearest returns count other samples for each, or all if there are fewer. Two samples
// score 1 − distance²/2 in each view that both have. That is about 0 for strangers,
// and so 0 is what a view scores that either lacks.
func nearest(ctx context.Context, views []view, count, threads int) ([][]int, error) {
	queries := matrix.Dense{Rows: views[0].Rows}
	for _, v := range views {
		queries.Cols += v.Cols + 2
	}
	candidates := queries
	queries.Data, candidates.Data = make([]float32, 0, queries.Rows*queries.Cols), make([]float32, 0, queries.Rows*queries.Cols)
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
	return cluster.WithoutSelves(lists, count), err
}
