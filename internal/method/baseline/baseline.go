// Package baseline holds the two classical methods that any other must beat:
// k-means and spectral clustering, both on the balanced views side by side.
package baseline

import (
	"context"

	"github.com/facetclust/facet/internal/balance"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// Shared holds the settings of both methods.
type Shared struct {
	Components int `set:"components" min:"1" max:"1024" help:"principal components kept of each view"`
	Restarts   int `set:"restarts" min:"1" max:"10000" help:"restarts of the final k-means"`
}

var defaults = Shared{Components: 64, Restarts: 20}

// learnJoining learns to balance views and to fill in absent ones, and returns the job's views joined.
func (s Shared) learnJoining(ctx context.Context, job method.Job) (method.State, matrix.Dense, error) {
	job.Progress(method.Progress{Stage: "balance", Epochs: 1})
	balancer, err := balance.Learn(ctx, job, s.Components)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	state := method.State{}
	balancer.Store(state)
	if err := learnFilling(ctx, job, balancer, state); err != nil {
		return nil, matrix.Dense{}, err
	}
	joined, err := join(ctx, job, state)
	job.Progress(method.Progress{Stage: "balance", Epoch: 1, Epochs: 1})
	return state, joined, err
}

// join returns the job's views joined, in the way that learnJoining put in the state.
func join(ctx context.Context, job method.Job, state method.State) (matrix.Dense, error) {
	balancer, err := balance.Restore(state, job.Widths())
	if err != nil {
		return matrix.Dense{}, err
	}
	return job.InChunks(func(chunk method.Job) (matrix.Dense, error) {
		views, err := balancer.Apply(ctx, chunk)
		if err != nil {
			return matrix.Dense{}, err
		}
		return fillAndJoin(chunk, views, state)
	})
}
