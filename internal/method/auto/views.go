package auto

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/graph"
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
// It lists the positions of those in use.
type inputs []int

// newInputs takes a mark for each of the job's views, which is 1 if it is in use.
func newInputs(job method.Job, marks []float32) (inputs, error) {
	if len(marks) != len(job.Views) || !slices.Contains(marks, 1) {
		return nil, fault.Stored.Errorf("the model is damaged: it does not say which views it uses; fit it again")
	}
	var in inputs
	for v, mark := range marks {
		if mark == 1 {
			in = append(in, v)
		}
	}
	return in, nil
}

// widths returns the columns of each view in use.
func (in inputs) widths(job method.Job) (widths []int) {
	for _, v := range in {
		widths = append(widths, job.Balancing[v].Width(job.Views[v].Columns()))
	}
	return widths
}

// of returns the views in use of all the job's samples.
func (in inputs) of(ctx context.Context, job method.Job) ([]view, error) {
	team, views := linear.NewTeam(job.Threads), make([]view, len(in))
	for i, v := range in {
		values, err := job.Balancing[v].Apply(ctx, team, job.Views[v])
		if err != nil {
			return nil, err
		}
		views[i] = view{values, job.Views[v].Present}
	}
	return views, nil
}

// sample returns the views in use of at most limit random samples, of those that have any.
func (in inputs) sample(ctx context.Context, job method.Job, limit int, random *rand.Rand) ([]view, error) {
	rows := make([]int, 0, job.Samples())
	for row := range job.Samples() {
		if slices.ContainsFunc(in, func(v int) bool { return job.Views[v].Present[row] }) {
			rows = append(rows, row)
		}
	}
	return in.of(ctx, job.Only(matrix.Sample(rows, limit, random)))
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
	lists, err := graph.InnerProduct.Search(ctx, queries, candidates, count+1, threads)
	return lists.Others(count).Rows, err
}
