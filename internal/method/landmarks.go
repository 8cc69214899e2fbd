package method

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// The names in the state. Both matrices have a row for each landmark.
const (
	landmarksName   = "landmarks"
	coordinatesName = "coordinates"
)

// Reach is the wanted number of neighbours, or in small data one under the mean size of a cluster.
func (j Job) Reach(landmarks, wanted int) int { return max(min(wanted, landmarks/j.K-1), 1) }

// GraphCut is spectral clustering of a random sample of an embedding's rows, the landmarks.
type GraphCut struct {
	// Landmarks is the most rows in the graph, unless k is more. Neighbours is how many of
	// them place a sample, and Restarts is that of k-means.
	Landmarks, Neighbours, Restarts int
	// Spectrum returns k or more leading eigenvectors of the landmarks' graph, as rows.
	Spectrum func(landmarks matrix.Dense, random *rand.Rand) (matrix.Dense, error)
}

// Divide adds to the state the landmarks, their spectral coordinates, and the centres of job.K clusters in those.
func (c GraphCut) Divide(ctx context.Context, job Job, state State, embedding matrix.Dense) error {
	job.Progress(Progress{Stage: "graph", Epochs: 1})
	random := job.Random()
	landmarks := matrix.Take(embedding, Sample(random.Perm(embedding.Rows), max(c.Landmarks, job.K), random))
	vectors, err := c.Spectrum(landmarks, random)
	if err != nil {
		return err
	}
	state.keepLandmarks(landmarks, cluster.Coordinates(vectors, job.K))
	coordinates, err := state.Interpolate(ctx, job, landmarks, c.Neighbours)
	if err != nil {
		return err
	}
	job.Progress(Progress{Stage: "graph", Epoch: 1, Epochs: 1})
	return state.FindCentres(ctx, job, coordinates, c.Restarts)
}

func (s State) keepLandmarks(landmarks, coordinates matrix.Dense) {
	s[landmarksName], s[coordinatesName] = landmarks, coordinates
}

// Interpolate gives each point the mean direction of its nearest landmarks'
// coordinates, in which the nth nearest has a weight of 1/n.
func (s State) Interpolate(ctx context.Context, job Job, points matrix.Dense, neighbours int) (matrix.Dense, error) {
	var embedding matrix.Dense
	err := s.eachInterpolated(ctx, job, points, neighbours, func(from int, chunk matrix.Dense) error {
		if from == 0 {
			embedding = matrix.New(points.Rows, chunk.Cols)
		}
		copy(embedding.Data[from*chunk.Cols:], chunk.Data)
		return nil
	})
	return embedding, err
}

// PlaceByLandmarks is NearestCentres of what Interpolate returns, which it never holds whole.
// The points are the prediction's embedding.
func (s State) PlaceByLandmarks(ctx context.Context, job Job, points matrix.Dense, neighbours int) (Prediction, error) {
	all := Prediction{Clusters: make([]int, points.Rows), Confidence: make([]float32, points.Rows), Embedding: points}
	err := s.eachInterpolated(ctx, job, points, neighbours, func(from int, chunk matrix.Dense) error {
		placed, err := s.NearestCentres(job, chunk)
		copy(all.Clusters[from:], placed.Clusters)
		copy(all.Confidence[from:], placed.Confidence)
		return err
	})
	return all, err
}

// eachInterpolated visits the coordinates of the points a chunk at a time, in memory that it reuses.
func (s State) eachInterpolated(ctx context.Context, job Job, points matrix.Dense, neighbours int, visit func(from int, chunk matrix.Dense) error) error {
	landmarks, coordinates := s[landmarksName], s[coordinatesName]
	if landmarks.Rows == 0 || landmarks.Cols != points.Cols || coordinates.Rows != landmarks.Rows || coordinates.Cols == 0 {
		return errors.New("the model is damaged: its landmarks do not fit its views; fit it again")
	}
	index, err := cluster.NewIndex(ctx, cluster.Euclidean, landmarks, job.Reach(landmarks.Rows, neighbours), job.Threads)
	if err != nil {
		return err
	}
	memory := matrix.New(min(points.Rows, chunkRows), coordinates.Cols)
	for from := 0; from < points.Rows; from += chunkRows {
		nearest, err := index.Search(ctx, points.Slice(from, min(from+chunkRows, points.Rows)))
		if err != nil {
			return err
		}
		chunk := memory.Slice(0, len(nearest))
		clear(chunk.Data)
		for i, rows := range nearest {
			for rank, row := range rows {
				linear.AddScaled(chunk.Row(i), 1/float32(rank+1), coordinates.Row(row))
			}
			linear.Normalise(chunk.Row(i))
		}
		if err := visit(from, chunk); err != nil {
			return err
		}
	}
	return nil
}
