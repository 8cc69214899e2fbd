package partition

import (
	"context"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
)

// Rule places points in clusters, each point on its own. It never changes.
type Rule interface {
	// K returns the number of clusters.
	K() int
	// Placer prepares the rule for use.
	Placer(ctx context.Context, threads int) (Placer, error)
	// Matrices returns all that Restore needs.
	Matrices() map[string]matrix.Dense
}

// Placer applies a rule, any number of times. It is not safe for concurrent use.
type Placer func(ctx context.Context, points matrix.Dense) (Placement, error)

// Placement has an element for each point.
type Placement struct {
	// Clusters count from 0, in no particular order.
	Clusters []int
	// Confidence runs from 0 to 1.
	Confidence []float32
}

// Place applies a rule once.
func Place(ctx context.Context, rule Rule, points matrix.Dense, threads int) (Placement, error) {
	place, err := rule.Placer(ctx, threads)
	if err != nil {
		return Placement{}, err
	}
	return place(ctx, points)
}

// The names of the rules' matrices, which are part of the model file's format.
const (
	centresName     = "centres"
	landmarksName   = "landmarks"
	coordinatesName = "coordinates"
	clustersName    = "clusters"
	neighboursName  = "neighbours"
	averagedName    = "averaged"
	directionsName  = "directions"
	offsetsName     = "offsets"
)

var errMisfit = fault.Stored.Errorf("the model is damaged: the parts of its rule for placing samples do not fit; fit it again")

// Restore returns the rule that had the given Matrices.
func Restore(matrices map[string]matrix.Dense) (Rule, error) {
	landmarks, hasLandmarks := matrices[landmarksName]
	centres, clusters, neighbours := Centres{matrices[centresName]}, matrices[clustersName], matrices[neighboursName]
	if !hasLandmarks && len(matrices) == 1 && len(centres.Data) > 0 {
		return centres, nil
	}
	if len(landmarks.Data) == 0 || len(neighbours.Data) != 1 || !(neighbours.Data[0] >= 1 && neighbours.Data[0] <= float32(landmarks.Rows)) {
		return nil, errMisfit
	}
	count := int(neighbours.Data[0])
	if coordinates := matrices[coordinatesName]; coordinates.Rows == landmarks.Rows && coordinates.Cols == centres.Cols && len(centres.Data) > 0 {
		return Interpolation{Landmarks: landmarks, Coordinates: coordinates, Neighbours: count, Centres: centres}, nil
	}
	if len(clusters.Data) != landmarks.Rows {
		return nil, errMisfit
	}
	vote := Vote{Landmarks: landmarks, Voters: count, Averaged: matrices[averagedName].Rows > 0}
	for _, cluster := range clusters.Data {
		if !(cluster >= 0 && cluster < float32(landmarks.Rows)) {
			return nil, errMisfit
		}
		vote.Clusters = append(vote.Clusters, int(cluster))
	}
	vote.Lean = Lean{matrices[directionsName], matrices[offsetsName].Data}
	if leans := len(vote.Lean.Offsets); leans != vote.Lean.Directions.Rows || leans > 0 && (leans != vote.K() || vote.Lean.Directions.Cols != landmarks.Cols) {
		return nil, errMisfit
	}
	return vote, nil
}

// chunkRows is how many points' neighbours are held at once.
const chunkRows = 1 << 14

// landmarkSearch visits points a chunk at a time, with their nearest landmarks.
type landmarkSearch func(ctx context.Context, points matrix.Dense, visit func(from int, nearest [][]int)) error

func searchLandmarks(ctx context.Context, landmarks matrix.Dense, count, threads int) (landmarkSearch, error) {
	index, err := graph.NewIndex(ctx, graph.Euclidean, landmarks, count, threads)
	return func(ctx context.Context, points matrix.Dense, visit func(from int, nearest [][]int)) error {
		if points.Cols != landmarks.Cols {
			return errMisfit
		}
		for from := 0; from < points.Rows; from += chunkRows {
			nearest, err := index.Search(ctx, points.Slice(from, min(from+chunkRows, points.Rows)))
			if err != nil {
				return err
			}
			visit(from, nearest.Rows)
		}
		return nil
	}, err
}

func newPlacement(points int) Placement {
	return Placement{make([]int, points), make([]float32, points)}
}
