package baseline

import (
	"context"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// KMeans is k-means on the balanced views.
var KMeans method.Embedder = kmeans{}

type kmeans struct{}

func (kmeans) Info() method.Info {
	return method.Info{
		Name:     "kmeans",
		Summary:  "k-means on the balanced views, side by side",
		Source:   "Arthur and Vassilvitskii, k-means++: The Advantages of Careful Seeding",
		MinViews: 1, MissingViews: true, Scaling: method.ScaleNone,
	}
}

func (kmeans) Settings(string, bool) any { return new(defaults) }

func (m kmeans) Fit(ctx context.Context, job method.Job) (method.State, error) {
	return method.FitInSteps(ctx, m, job)
}

func (kmeans) Embed(ctx context.Context, job method.Job) (method.State, matrix.Dense, error) {
	return job.Settings.(*Shared).learnJoining(ctx, job)
}

func (kmeans) Divide(ctx context.Context, job method.Job, state method.State, joined matrix.Dense) error {
	return state.FindCentres(ctx, job, joined, job.Settings.(*Shared).Restarts)
}

func (kmeans) Predict(ctx context.Context, job method.Job, state method.State) (method.Prediction, error) {
	joined, err := join(ctx, job, state)
	if err != nil {
		return method.Prediction{}, err
	}
	return state.NearestCentres(job, joined)
}
