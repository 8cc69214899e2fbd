package auto

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
)

// view holds the components of a view. Its absent rows are zeros.
type view struct {
	matrix.Dense
	present []bool
}

func (v view) rows() []int { return method.View{Present: v.present}.Rows() }

// variance is the mean squared length of the present rows.
func (v view) variance() float64 {
	return linear.Dot(v.Data, v.Data) / float64(max(len(v.rows()), 1))
}

func (v view) clone() view {
	v.Data = slices.Clone(v.Data)
	return v
}

// inputs lists the positions of the views in use. A whole job's components would take as
// much memory as its files, so they are only ever made for a sample or a chunk.
type inputs []int

func damaged(what string) error {
	return fault.Stored.Errorf("the model is damaged: %s; fit it again", what)
}

// newInputs lists the views that have a weight.
func newInputs(job method.Job, state method.State) (in inputs, _ error) {
	weights := state[method.WeightsName].Data
	for v, weight := range weights {
		if weight > 0 {
			in = append(in, v)
		}
	}
	if len(weights) != len(job.Views) || in == nil {
		return nil, damaged("it does not say which views it uses")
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
		values, present, err := job.Components(ctx, team, v)
		if err != nil {
			return nil, err
		}
		views[i] = view{values, present}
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
	views, err := in.of(ctx, job.Only(matrix.Sample(rows, limit, random)))
	if err != nil {
		return nil, err
	}
	// Some of them may have only rows of zeros that stand for absent ones.
	rows = rows[:0]
	for row, count := range countViews(views) {
		if count > 0 {
			rows = append(rows, row)
		}
	}
	if slices.ContainsFunc(in, func(v int) bool { return job.Reduced != nil && job.Reduced[v].Copies > 0 }) {
		rows = withoutCopies(views, rows)
	}
	for i, v := range in {
		if job.Reduced != nil && job.Reduced[v].Wild < partition.SmallestIsland {
			rows = views[i].withoutWild(rows, job.Reduced[v].Wild)
		}
	}
	if len(rows) < 2 {
		return nil, fault.Input.Errorf("fewer than two samples have values in the views that are used: check the input and %v", fault.Field("Config.WeightOf"))
	}
	if len(rows) == views[0].Rows {
		return views, nil
	}
	return only(views, rows), nil
}

// withoutWild removes up to count of the rows that lie far out. In a cluster, one would widen it until its gaps are lost.
func (v view) withoutWild(rows []int, count int) []int {
	// It is a multiple of the median squared length.
	const far = 10
	if count == 0 || len(rows) == 0 {
		return rows
	}
	squares := linear.SquaredLengths(v.Dense)
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(squares)), func(square float32) bool { return square == 0 })
	if len(sorted) <= count {
		return rows
	}
	bound := max(sorted[len(sorted)-1-count], far*sorted[len(sorted)/2])
	return slices.DeleteFunc(rows, func(row int) bool { return squares[row] > bound })
}

// only copies some rows of the views.
func only(views []view, rows []int) (some []view) {
	for _, v := range views {
		picked := method.View{Values: v.Dense, Present: v.present}.Only(rows)
		some = append(some, view{matrix.Collect(picked.Values), picked.Present})
	}
	return some
}

func join(views []view) matrix.Dense {
	parts := make([]matrix.Dense, len(views))
	for i, v := range views {
		parts[i] = v.Dense
	}
	return matrix.Join(parts)
}

// countViews returns how many of the views each sample has.
func countViews(views []view) []int {
	counts := make([]int, views[0].Rows)
	for _, v := range views {
		for _, row := range v.rows() {
			counts[row]++
		}
	}
	return counts
}

// stepsName is a view's prepare.Reduced.Steps, in the state that Fit returns.
func stepsName(v int) string { return fmt.Sprint("steps.", v) }

// blur returns the views after prepare.Blur, and reports whether any has a discrete column.
func (in inputs) blur(job method.Job, views []view, state method.State) (blurred []view, changed bool) {
	m, random := linear.NewMultiplier(job.Threads), job.Random()
	defer m.Close()
	blurred = slices.Clone(views)
	for i, v := range in {
		if steps := state[stepsName(v)]; steps.Rows > 0 {
			blurred[i], changed = views[i].clone(), true
			prepare.Blur(m, blurred[i].Dense, views[i].rows(), steps, random)
		}
	}
	return blurred, changed
}
