package method

import (
	"context"

	"github.com/facetclust/facet/internal/matrix"
)

// Embedder is a Method that learns the same embedding whatever k is, so that k
// can be chosen between its two steps and nothing is trained twice. Its Fit is FitInSteps.
type Embedder interface {
	Method
	// Embed trains without reading job.K, and returns the embedding of the job's samples too.
	Embed(ctx context.Context, job Job) (State, matrix.Dense, error)
	// Divide adds job.K clusters to the state that Embed returned with the embedding.
	Divide(ctx context.Context, job Job, state State, embedding matrix.Dense) error
}

// FitInSteps runs both of an Embedder's steps.
func FitInSteps(ctx context.Context, m Embedder, job Job) (State, error) {
	state, embedding, err := m.Embed(ctx, job)
	if err != nil {
		return nil, err
	}
	return state, m.Divide(ctx, job, state, embedding)
}

// OfferInSteps is Job.Offer for an Embedder, whose finish returns what Embed does.
func OfferInSteps(ctx context.Context, m Embedder, job Job, finish func() (State, matrix.Dense, error)) {
	job.Progress = func(Progress) {}
	job.Offer(func() (State, error) {
		state, embedding, err := finish()
		if err != nil {
			return nil, err
		}
		return state, m.Divide(ctx, job, state, embedding)
	})
}
