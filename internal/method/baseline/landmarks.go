package baseline

import (
	"context"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// The state of a method that embeds landmarks: their joined views, and their coordinates.
const (
	landmarksName   = "landmarks"
	coordinatesName = "coordinates"
)

// nearestLandmarks is how many give a sample its coordinates.
const nearestLandmarks = 10

// fitLandmarks fits a method that gives coordinates only to the samples that it sees. Those are
// at most so many, and embed gets their balanced views with the absent ones filled in.
func fitLandmarks(ctx context.Context, job method.Job, most int, embed func(views []matrix.Dense) (matrix.Dense, error)) (method.State, error) {
	state := method.State{}
	if err := learnFilling(ctx, job, state); err != nil {
		return nil, err
	}
	// They stay shuffled, since a search breaks ties by row and files are often sorted by class.
	job = job.Only(job.Random().Perm(job.Samples())[:min(max(most, job.K), job.Samples())])
	views, err := job.BalancedViews(ctx)
	if err != nil {
		return nil, err
	}
	if state[landmarksName], err = fillAndJoin(job, views, state); err != nil {
		return nil, err
	}
	state[coordinatesName], err = embed(views)
	return state, err
}

// interpolating gives a sample the mean direction of its nearest landmarks' coordinates. Each
// counts by the inverse square of its distance, so a landmark keeps its own.
type interpolating struct{}

var errNoLandmarks = fault.Stored.Errorf("the model is damaged: its landmarks do not fit its views; fit it again")

func (interpolating) Compile(ctx context.Context, job method.Job, state method.State) (method.Predictor, error) {
	landmarks, coordinates := state[landmarksName], state[coordinatesName]
	if len(landmarks.Data) == 0 || len(coordinates.Data) == 0 || coordinates.Rows != landmarks.Rows {
		return nil, errNoLandmarks
	}
	index, err := graph.NewIndex(ctx, graph.Euclidean, landmarks, nearestLandmarks, job.Threads)
	if err != nil {
		return nil, err
	}
	return fromBalanced(func(ctx context.Context, chunk method.Job, views []matrix.Dense) (matrix.Dense, error) {
		points, err := fillAndJoin(chunk, views, state)
		if err != nil {
			return matrix.Dense{}, err
		}
		if points.Cols != landmarks.Cols {
			return matrix.Dense{}, errNoLandmarks
		}
		nearest, err := index.Search(ctx, points)
		embedding := matrix.New(points.Rows, coordinates.Cols)
		for i, rows := range nearest.Rows {
			// It stands in for a squared distance of 0, and leaves the sum finite.
			const coincident = 1e-20
			for _, row := range rows {
				square := max(cluster.SquaredDistance(points.Row(i), landmarks.Row(row)), coincident)
				linear.AddScaled(embedding.Row(i), float32(1/square), coordinates.Row(row))
			}
			linear.Normalise(embedding.Row(i))
		}
		return embedding, err
	}), nil
}
