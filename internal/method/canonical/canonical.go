// Package canonical holds what the linear and the deep canonical correlation analyses share:
// learning each view's directions into a state, and embedding samples along them.
package canonical

import (
	"context"
	"fmt"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// directionsName is a matrix with a row for each of a view's columns, and then one to add for the centring.
func directionsName(view int) string { return fmt.Sprintf("directions.%d", view) }

// Learn returns the state of up to count directions. The views stand for the job's, and are centred in
// place. Their absent rows are zeros. A view's ridge is what ridge makes of the mean variance of its columns.
func Learn(ctx context.Context, job method.Job, views []matrix.Dense, count int, ridge func(variance float64) float64) (method.State, error) {
	means, ridges := make([][]float32, len(views)), make([]float64, len(views))
	for v, view := range views {
		means[v] = centrePresent(view, job.Views[v].Rows())
		ridges[v] = ridge(linear.Dot(view.Data, view.Data) / float64(max(view.Rows-1, 1)*view.Cols))
	}
	multiplier := linear.NewMultiplier(job.Threads)
	defer multiplier.Close()
	found, err := multiplier.Canonical(ctx, views, ridges, count)
	if err != nil {
		return nil, err
	}
	// Along a direction without correlation, any rotation is as good as another.
	const rounding = 1e-6
	kept := len(found.Correlations)
	for kept > 1 && found.Correlations[kept-1] < rounding {
		kept--
	}
	state := method.State{}
	for v, all := range found.Directions {
		directions := all.Left(kept)
		offset := multiplier.AB(matrix.RowOf(means[v]...), directions)
		linear.Scale(offset.Data, -1)
		state[directionsName(v)] = matrix.Dense{Rows: directions.Rows + 1, Cols: kept, Data: append(directions.Data, offset.Data...)}
	}
	return state, nil
}

// centrePresent centres the given rows in place, and returns their mean. The others stay zeros, and so add to no covariance.
func centrePresent(view matrix.Dense, rows []int) []float32 {
	present := matrix.Take(view, rows)
	mean := linear.Centre(present)
	for i, row := range rows {
		copy(view.Row(row), present.Row(i))
	}
	return mean
}

// Embed gives each of the job's samples the mean of its present views' projections.
func Embed(job method.Job, views []matrix.Dense, state method.State) (matrix.Dense, error) {
	multiplier, width := linear.NewTeam(1)[0], state[directionsName(0)].Cols
	embedding, counts := matrix.New(job.Samples(), width), make([]float64, job.Samples())
	for v, view := range views {
		directions := state[directionsName(v)]
		if width == 0 || directions.Cols != width || directions.Rows != view.Cols+1 {
			return matrix.Dense{}, fault.Stored.Errorf("the model is damaged: its directions do not fit its views; fit it again")
		}
		projected := multiplier.Scores(view, directions.Slice(0, view.Cols).Transposed(), directions.Row(view.Cols))
		for _, row := range job.Views[v].Rows() {
			linear.AddScaled(embedding.Row(row), 1, projected.Row(row))
			counts[row]++
		}
	}
	for row, count := range counts {
		linear.Scale(embedding.Row(row), 1/count)
	}
	return embedding, nil
}
