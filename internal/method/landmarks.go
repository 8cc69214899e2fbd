package method

import (
	"context"
	"errors"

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

// KeepLandmarks keeps the points of a graph and their spectral coordinates, for Interpolate.
func (s State) KeepLandmarks(landmarks, coordinates matrix.Dense) {
	s[landmarksName], s[coordinatesName] = landmarks, coordinates
}

// Interpolate gives each point the mean direction of its nearest landmarks'
// coordinates, in which the nth nearest has a weight of 1/n.
func (s State) Interpolate(ctx context.Context, job Job, points matrix.Dense, neighbours int) (matrix.Dense, error) {
	landmarks, coordinates := s[landmarksName], s[coordinatesName]
	if landmarks.Rows == 0 || landmarks.Cols != points.Cols || coordinates.Rows != landmarks.Rows {
		return matrix.Dense{}, errors.New("the model is damaged: its landmarks do not fit its views; fit it again")
	}
	nearest, err := cluster.Nearest(ctx, points, landmarks, job.Reach(landmarks.Rows, neighbours), job.Threads)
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
