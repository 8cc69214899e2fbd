package method

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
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

const centresName = "centres"

// FindCentres runs k-means on an embedding, and keeps the centres in the state.
func (s State) FindCentres(ctx context.Context, job Job, embedding matrix.Dense, restarts int) (err error) {
	s[centresName], err = cluster.KMeans(ctx, embedding, job.K, cluster.KMeansOptions{Restarts: restarts, Seed: job.Seed, Threads: job.Threads})
	return err
}

// NearestCentres places each row of an embedding at the nearest of FindCentres' centres.
func (s State) NearestCentres(job Job, embedding matrix.Dense) (Prediction, error) {
	centres := s[centresName]
	if centres.Rows != job.K || centres.Cols != embedding.Cols {
		return Prediction{}, fmt.Errorf("the model is damaged: its centres are %d×%d, and its settings need %d×%d; fit it again",
			centres.Rows, centres.Cols, job.K, embedding.Cols)
	}
	clusters, confidence := cluster.Assign(embedding, centres)
	return Prediction{Clusters: clusters, Confidence: confidence, Embedding: embedding}, nil
}
