package baseline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
)

// CCA is k-means along the directions in which the balanced views correlate most.
var CCA method.Method = cca{}

type cca struct{}

type ccaSettings struct {
	Shared
	Dimensions int     `set:"dimensions" min:"0" max:"4096" help:"canonical directions that are kept; 0 for one fewer than the clusters"`
	Ridge      float64 `set:"ridge" min:"0.0001" max:"1000000" help:"added to each view's variances, in units of their mean"`
}

// maxCanonicalColumns bounds the components of all views together, since the time grows with its cube.
const maxCanonicalColumns = 2048

// directionsName is a matrix with a row for each of a view's components, and then one to add for the centring.
func directionsName(view int) string { return fmt.Sprintf("directions.%d", view) }

func (cca) Info() method.Info {
	return method.Info{
		Name:     "cca",
		Summary:  "k-means along the directions in which the views correlate most",
		Source:   "Chaudhuri, Kakade, Livescu and Sridharan, Multi-view Clustering via Canonical Correlation Analysis",
		MinViews: 2, MissingViews: true, Scaling: prepare.None, Partition: partition.KMeans, SizedByK: true,
	}
}

func (cca) Settings(string, bool) any { return &ccaSettings{Shared: defaults, Ridge: 1} }

func (cca) Fit(ctx context.Context, job method.Job) (method.State, error) {
	s := job.Settings.(*ccaSettings)
	job = learningSample(job)
	views, err := job.BalancedViews(ctx)
	if err != nil {
		return nil, err
	}
	means, ridges, columns := make([][]float32, len(views)), make([]float64, len(views)), 0
	for v, view := range views {
		means[v] = centrePresent(view, job.Views[v].Rows())
		ridges[v] = s.Ridge * cmp.Or(linear.Dot(view.Data, view.Data)/float64(max(view.Rows-1, 1)*view.Cols), 1)
		columns += view.Cols
	}
	if columns > maxCanonicalColumns {
		return nil, fault.Limit.Errorf("cca takes %d components of all views together, and these have %d: lower the setting components", maxCanonicalColumns, columns)
	}
	multiplier := linear.NewMultiplier(job.Threads)
	defer multiplier.Close()
	found, err := multiplier.Canonical(ctx, views, ridges, cmp.Or(s.Dimensions, job.K-1))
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

// Compile embeds a sample as the mean of its present views' projections.
func (cca) Compile(_ context.Context, _ method.Job, state method.State) (method.Predictor, error) {
	multiplier, width := linear.NewTeam(1)[0], state[directionsName(0)].Cols
	return fromBalanced(func(_ context.Context, chunk method.Job, views []matrix.Dense) (matrix.Dense, error) {
		embedding, counts := matrix.New(chunk.Samples(), width), make([]float64, chunk.Samples())
		for v, view := range views {
			directions := state[directionsName(v)]
			if width == 0 || directions.Cols != width || directions.Rows != view.Cols+1 {
				return matrix.Dense{}, fault.Stored.Errorf("the model is damaged: its directions do not fit its views; fit it again")
			}
			projected := multiplier.Scores(view, directions.Slice(0, view.Cols).Transposed(), directions.Row(view.Cols))
			for _, row := range chunk.Views[v].Rows() {
				linear.AddScaled(embedding.Row(row), 1, projected.Row(row))
				counts[row]++
			}
		}
		for row, count := range counts {
			linear.Scale(embedding.Row(row), 1/count)
		}
		return embedding, nil
	}), nil
}
