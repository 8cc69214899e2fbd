package method

import (
	"math/rand/v2"
	"slices"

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

// Tables puts the views on an engine's device.
func (j Job) Tables(engine *tensor.Engine) []*tensor.Table {
	tables := make([]*tensor.Table, len(j.Views))
	for v, view := range j.Views {
		tables[v] = engine.NewTable(view.Values)
	}
	return tables
}

// Random returns a new generator, in the state that the job's seed decides.
func (j Job) Random() *rand.Rand { return rand.New(rand.NewPCG(j.Seed, 0x6661636574)) }

// Trainer returns a trainer with a new optimizer, which reports to the job.
func (j Job) Trainer(engine *tensor.Engine, random *rand.Rand, rate float64) *nn.Trainer {
	return &nn.Trainer{Adam: nn.NewAdam(engine, rate), Random: random, Progress: j.Progress, Journal: j.Journal}
}

// Offer says that from now on finish makes a model of the weights as they are, so
// that clusters can be tracked during training. It must not affect the training.
func (j Job) Offer(finish func() (State, error)) {
	if j.Tracker != nil {
		j.Tracker(finish)
	}
}
