package baseline

import (
	"context"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// Spectral is spectral clustering of the neighbour graph of the balanced views.
// The graph holds a bounded number of samples, the landmarks. Every sample, old or
// new, takes its coordinates from the landmarks nearest to it.
var Spectral method.Embedder = spectral{}

type spectral struct{}

type spectralSettings struct {
	Shared
	Neighbours int `set:"neighbours" min:"1" max:"1000" help:"neighbours of each sample in the graph"`
	Landmarks  int `set:"landmarks" min:"2" max:"1000000" help:"most samples in the graph, all of which the model keeps"`
}

func (spectral) Info() method.Info {
	return method.Info{
		Name:     "spectral",
		Summary:  "spectral clustering of the balanced views' neighbour graph",
		Source:   "Ng, Jordan and Weiss, On Spectral Clustering: Analysis and an Algorithm",
		MinViews: 1, MissingViews: true, Scaling: method.ScaleNone,
	}
}

func (spectral) Settings(string, bool) any {
	return &spectralSettings{Shared: defaults, Neighbours: 10, Landmarks: 10000}
}

func (m spectral) Fit(ctx context.Context, job method.Job) (method.State, error) {
	return method.FitInSteps(ctx, m, job)
}

func (spectral) Embed(ctx context.Context, job method.Job) (method.State, matrix.Dense, error) {
	return job.Settings.(*spectralSettings).learnJoining(ctx, job)
}

func (spectral) Divide(ctx context.Context, job method.Job, state method.State, joined matrix.Dense) error {
	s := job.Settings.(*spectralSettings)
	spectrum := func(landmarks matrix.Dense, random *rand.Rand) (matrix.Dense, error) {
		graph, err := cluster.NewGraph(ctx, landmarks, job.Reach(landmarks.Rows, s.Neighbours), job.Threads)
		if err != nil {
			return matrix.Dense{}, err
		}
		_, vectors, err := graph.Spectrum(ctx, job.K, random, job.Threads)
		return vectors, err
	}
	return method.GraphCut{Landmarks: s.Landmarks, Neighbours: s.Neighbours, Restarts: s.Restarts, Spectrum: spectrum}.Divide(ctx, job, state, joined)
}

func (spectral) Predict(ctx context.Context, job method.Job, state method.State) (method.Prediction, error) {
	joined, err := join(ctx, job, state)
	if err != nil {
		return method.Prediction{}, err
	}
	embedding, err := state.Interpolate(ctx, job, joined, job.Settings.(*spectralSettings).Neighbours)
	if err != nil {
		return method.Prediction{}, err
	}
	return state.NearestCentres(job, embedding)
}
