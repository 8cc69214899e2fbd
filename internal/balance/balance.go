// Package balance makes views comparable, whatever their units, widths and
// sparsity. Each view is weighted to suit its kind, reduced to its principal
// components, and brought to a mean length of 1.
package balance

import (
	"context"
	"fmt"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// narrow is the most columns for which a row's length is kept. In few dimensions
// the length tells clusters apart, and in many it is mostly noise.
const narrow = 8

// Balancer is what was learned from the training rows, with an element a view.
type Balancer []view

type view struct {
	weighting
	// axes has a row for each principal component, and includes the view's gain.
	axes matrix.Dense
}

// Options steers the balancing.
type Options struct {
	// Components is the most principal components that are kept of a view.
	Components int
	// Roots takes the square root of a dense view without negative values, before its z-scores.
	Roots bool
	// Whitening evens out a dense view's components: at 0 they keep their variances, and at 1
	// these become nearly equal. A sparse view's are even already, and its weak ones are noise.
	Whitening float64
}

// Learn is the plain balancing, with at most the given number of components of each view.
func Learn(ctx context.Context, job method.Job, components int) (Balancer, error) {
	return Options{Components: components}.Learn(ctx, job)
}

// Learn fits a balancer to the present rows of the job's views.
func (o Options) Learn(ctx context.Context, job method.Job) (Balancer, error) {
	multiplier := linear.NewMultiplier(job.Threads)
	defer multiplier.Close()
	b := make(Balancer, len(job.Views))
	for v, input := range job.Views {
		// Each view has its own generator, so that adding a view leaves the others as they were.
		random := job.Random()
		rows := method.Sample(input.Rows(), maxLearningRows, random)
		weighting, err := o.learnWeighting(ctx, input.Values, rows)
		if err != nil {
			return nil, err
		}
		b[v].weighting = weighting
		var variances []float64
		if b[v].axes, variances, err = principalAxes(ctx, multiplier, weighting.apply(input.Values), rows, o.Components, random); err != nil {
			return nil, err
		}
		if weighting.kind.dense() {
			whiten(b[v].axes, variances, o.Whitening)
		}
		if err := b[v].learnGain(ctx, job.Threads, input.Values, rows); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// learnGain stretches the axes until the rows have a mean length of 1.
func (v view) learnGain(ctx context.Context, threads int, values matrix.Source, rows []int) error {
	if v.unitRows() {
		return nil
	}
	lengths := make([]float64, len(rows))
	err := v.project(ctx, linear.NewTeam(threads), values, rows, func(i int, projected []float32) { lengths[i] = linear.Length(projected) })
	var total float64
	for _, length := range lengths {
		total += length
	}
	if total > 0 {
		linear.Scale(v.axes.Data, float64(len(rows))/total)
	}
	return err
}

func (v view) unitRows() bool { return v.axes.Cols > narrow }

// project visits the given rows, by their place in that list, on any of the team's threads.
func (v view) project(ctx context.Context, team linear.Team, values matrix.Source, rows []int, visit func(i int, projected []float32)) error {
	// Every thread holds a block, so those of a very wide view have fewer rows.
	const blockValues, fewestRows = 1 << 21, 12
	weighted := v.apply(values)
	return team.EachBlock(ctx, len(rows), min(blockRows, max(blockValues/v.axes.Cols, fewestRows)), func(m *linear.Multiplier, from, to int) {
		projected := m.Scores(m.Gather(weighted, rows[from:to]), v.axes, nil)
		for i := range projected.Rows {
			visit(from+i, projected.Row(i))
		}
	})
}

// Apply returns the job's views, balanced. Each row is treated on its own, and
// absent rows are zeros.
func (b Balancer) Apply(ctx context.Context, job method.Job) ([]matrix.Dense, error) {
	team, balanced := linear.NewTeam(job.Threads), make([]matrix.Dense, len(b))
	for v, view := range b {
		balanced[v] = matrix.New(job.Samples(), view.axes.Rows)
		rows := job.Views[v].Rows()
		err := view.project(ctx, team, job.Views[v].Values, rows, func(i int, projected []float32) {
			if view.unitRows() {
				linear.Normalise(projected)
			}
			copy(balanced[v].Row(rows[i]), projected)
		})
		if err != nil {
			return nil, err
		}
	}
	return balanced, nil
}

// Widths returns the number of columns of each balanced view.
func (b Balancer) Widths() []int {
	widths := make([]int, len(b))
	for v, view := range b {
		widths[v] = view.axes.Rows
	}
	return widths
}

// Store adds the balancer to a state.
func (b Balancer) Store(state method.State) {
	for v, view := range b {
		state[name(v, "kind")] = matrix.Dense{Rows: 1, Cols: 1, Data: []float32{float32(view.kind)}}
		state[name(v, "columns")], state[name(v, "axes")] = view.columns, view.axes
	}
}

// Restore returns the balancer that Store put in a state, for views of the given widths.
func Restore(state method.State, widths []int) (Balancer, error) {
	b := make(Balancer, len(widths))
	for v, width := range widths {
		stored, columns, axes := state[name(v, "kind")], state[name(v, "columns")], state[name(v, "axes")]
		if len(stored.Data) != 1 || !kind(stored.Data[0]).valid() || columns.Rows != 2 || columns.Cols != width || axes.Rows == 0 || axes.Cols != width {
			return nil, fmt.Errorf("the model is damaged: its balancing does not fit view %d, of %d columns; fit it again", v+1, width)
		}
		b[v] = view{weighting: weighting{kind: kind(stored.Data[0]), columns: columns}, axes: axes}
	}
	return b, nil
}

func name(view int, part string) string { return fmt.Sprintf("balance.%d.%s", view, part) }

// Join puts views side by side.
func Join(views []matrix.Dense) matrix.Dense {
	joined := matrix.Dense{Rows: views[0].Rows}
	for _, view := range views {
		joined.Cols += view.Cols
	}
	joined.Data = make([]float32, 0, joined.Rows*joined.Cols)
	for i := range joined.Rows {
		for _, view := range views {
			joined.Data = append(joined.Data, view.Row(i)...)
		}
	}
	return joined
}
