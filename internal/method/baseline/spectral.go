package baseline

import (
	"context"
	"errors"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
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

// The names in the state. Both matrices have a row for each landmark.
const (
	landmarksName   = "landmarks"
	coordinatesName = "coordinates"
)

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
	s, random := job.Settings.(*spectralSettings), job.Random()
	job.Progress(method.Progress{Stage: "graph", Epochs: 1})
	landmarks := matrix.Take(joined, method.Sample(random.Perm(joined.Rows), max(s.Landmarks, job.K), random))
	graph, err := cluster.NewGraph(ctx, landmarks, s.reach(landmarks.Rows, job.K), job.Threads)
	if err != nil {
		return err
	}
	_, vectors, err := graph.Spectrum(ctx, job.K, random, job.Threads)
	if err != nil {
		return err
	}
	state[landmarksName], state[coordinatesName] = landmarks, cluster.Coordinates(vectors, job.K)
	embedding, err := s.interpolate(ctx, job, state, landmarks)
	if err != nil {
		return err
	}
	job.Progress(method.Progress{Stage: "graph", Epoch: 1, Epochs: 1})
	return state.FindCentres(ctx, job, embedding, s.Restarts)
}

func (spectral) Predict(ctx context.Context, job method.Job, state method.State) (method.Prediction, error) {
	joined, err := join(ctx, job, state)
	if err != nil {
		return method.Prediction{}, err
	}
	embedding, err := job.Settings.(*spectralSettings).interpolate(ctx, job, state, joined)
	if err != nil {
		return method.Prediction{}, err
	}
	return state.NearestCentres(job, embedding)
}

// reach is the number of neighbours, which in small data stays under the mean size of a cluster.
func (s *spectralSettings) reach(landmarks, k int) int {
	return max(min(s.Neighbours, landmarks/k-1), 1)
}

// interpolate gives each point the mean direction of its nearest landmarks'
// coordinates, in which the nth nearest has a weight of 1/n.
func (s *spectralSettings) interpolate(ctx context.Context, job method.Job, state method.State, points matrix.Dense) (matrix.Dense, error) {
	landmarks, coordinates := state[landmarksName], state[coordinatesName]
	if landmarks.Rows == 0 || landmarks.Cols != points.Cols || coordinates.Rows != landmarks.Rows {
		return matrix.Dense{}, errors.New("the model is damaged: its landmarks do not fit its views; fit it again")
	}
	nearest, err := cluster.Nearest(ctx, points, landmarks, s.reach(landmarks.Rows, job.K), job.Threads)
	if err != nil {
		return matrix.Dense{}, err
	}
	embedding := matrix.New(points.Rows, coordinates.Cols)
	for i, rows := range nearest {
		for rank, row := range rows {
			linear.AddScaled(embedding.Row(i), 1/float32(rank+1), coordinates.Row(row))
		}
		linear.Normalise(embedding.Row(i))
	}
	return embedding, nil
}
