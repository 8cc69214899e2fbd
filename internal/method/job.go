package method

import (
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// Widths returns the number of columns of each view.
func (j Job) Widths() []int {
	widths := make([]int, len(j.Views))
	for v, view := range j.Views {
		_, widths[v] = view.Values.Dims()
	}
	return widths
}

// Samples returns the number of samples.
func (j Job) Samples() int { return len(j.Views[0].Present) }

// Complete lists the samples that have every view.
func (j Job) Complete() []int {
	var rows []int
	for row := range j.Samples() {
		if !slices.ContainsFunc(j.Views, func(view View) bool { return !view.Present[row] }) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Sources returns the values of each view.
func (j Job) Sources() []matrix.Source {
	sources := make([]matrix.Source, len(j.Views))
	for v, view := range j.Views {
		sources[v] = view.Values
	}
	return sources
}

// Presence has a row a sample and a column a view, with 1 where the sample has the view.
func (j Job) Presence() matrix.Dense {
	m := matrix.New(j.Samples(), len(j.Views))
	for v, view := range j.Views {
		for _, row := range view.Rows() {
			m.Row(row)[v] = 1
		}
	}
	return m
}

// Tables puts the views on an engine's device.
func (j Job) Tables(engine *tensor.Engine) []*tensor.Table {
	tables := make([]*tensor.Table, len(j.Views))
	for v, view := range j.Views {
		tables[v] = engine.NewTable(view.Values)
	}
	return tables
}

// Random returns a new generator, in the state that the job's seed decides.
func (j Job) Random() *rand.Rand { return linear.NewRandom(j.Seed) }

// Trainer returns a trainer with a new optimizer, which reports to the job.
func (j Job) Trainer(engine *tensor.Engine, random *rand.Rand, rate float64) *nn.Trainer {
	return &nn.Trainer{Adam: nn.NewAdam(engine, rate), Random: random, Progress: j.Progress, Journal: j.Journal}
}

// AllowTracking says that from now on finish makes a state of the weights as they are, so
// that clusters can be tracked during training. It must not affect the training.
func (j Job) AllowTracking(finish func() (State, error)) {
	if j.Tracker != nil {
		j.Tracker(finish)
	}
}
