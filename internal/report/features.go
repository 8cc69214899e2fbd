package report

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/dataset"
)

const (
	// maxMarkers is how many features are kept for each cluster.
	maxMarkers = 10
	// A view's means come from at most maxFeatureRows, and from fewer if these would hold over maxFeatureCells.
	maxFeatureRows  = 20000
	maxFeatureCells = 200_000_000
	// heatmapRows is about how many features the heat map has, unless there are more clusters.
	heatmapRows = 30
)

// feature is a column of a view, in the input's units.
type feature struct {
	View, Name      string
	Mean, deviation float64
	// means has an element for each shown cluster. It is NaN if none of the cluster's samples have the view.
	means []float64
}

// marker is a feature as one cluster has it.
type marker struct {
	*feature
	cluster int
}

// ClusterMean is the feature's mean in the cluster.
func (m marker) ClusterMean() float64 { return m.means[m.cluster] }

// Difference is how far the cluster's mean lies above that of all samples, in standard deviations.
func (m marker) Difference() float64 { return (m.ClusterMean() - m.Mean) / m.deviation }

// findFeatures gives each shown cluster the features that differ most from the mean of all samples.
func (a *analysis) findFeatures(ctx context.Context) error {
	shown := min(a.Run.K, maxShown)
	best := make([]shortlist[marker], shown)
	for _, view := range a.Data.Views {
		// The clusters that are not shown make one last group.
		groupOf := func(row int) int {
			if !view.Has(row) {
				return -1
			}
			return min(a.Result.Clusters[row], shown)
		}
		strata := stratify(a.Run.Samples, shown+1, min(maxFeatureRows, maxFeatureCells/view.Columns()), groupOf, a.random())
		a.FeaturesSampled = a.FeaturesSampled || slices.ContainsFunc(strata, func(s stratum) bool { return len(s.rows) < s.size })
		columns, err := summarise(ctx, view, strata)
		if err != nil {
			return err
		}
		for j := range columns {
			for c := range best {
				m := marker{&columns[j], c}
				// Less two standard errors, so that a view which few of the cluster have cannot win by chance.
				if size := math.Abs(m.Difference()); size > 1e-6 && m.deviation > 0 {
					best[c].offer(m, 2/math.Sqrt(float64(len(strata[c].rows)))-size, maxMarkers)
				}
			}
		}
	}
	for c := range best {
		a.Clusters[c].Markers = best[c].items
		slices.SortStableFunc(best[c].items, func(m, n marker) int { return descending(math.Abs(m.Difference()), math.Abs(n.Difference())) })
	}
	return nil
}

// summarise describes each column of a view. A stratum counts by its group's size.
func summarise(ctx context.Context, view dataset.View, strata []stratum) ([]feature, error) {
	features, present := make([]feature, view.Columns()), view.Count()
	for j := range features {
		features[j] = feature{View: view.Name, Name: fmt.Sprintf("column %d", j+1), means: make([]float64, len(strata))}
		if view.Features != nil {
			features[j].Name = view.Features[j]
		}
	}
	// Sums are taken from one of the rows, so that a large mean costs no precision and a constant sums to 0.
	var origin []float32
	values := make([]float32, len(features))
	sums, total, squares := make([]float64, len(features)), make([]float64, len(features)), make([]float64, len(features))
	for group, s := range strata {
		clear(sums)
		weight := share(s.size, present) / float64(max(len(s.rows), 1))
		for _, row := range s.rows {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if view.Values.CopyRow(values, row); origin == nil {
				origin = slices.Clone(values)
			}
			for j, x := range values {
				step := float64(x) - float64(origin[j])
				sums[j] += step
				squares[j] += weight * step * step
			}
		}
		for j, sum := range sums {
			features[j].means[group] = sum / float64(len(s.rows))
			total[j] += weight * sum
		}
	}
	for j, x := range origin {
		f := &features[j]
		f.Mean, f.deviation = float64(x)+total[j], math.Sqrt(max(squares[j]-total[j]*total[j], 0))
		for group := range f.means {
			f.means[group] += float64(x)
		}
	}
	return features, nil
}

// heatmapFeatures returns the first few markers of each shown cluster, and none twice.
func (a *analysis) heatmapFeatures() []*feature {
	shown := a.Shown()
	quota := min(max(heatmapRows/len(shown), 1), 6)
	var features []*feature
	for _, p := range shown {
		limit := len(features) + quota
		for _, m := range p.Markers {
			if len(features) < limit && !slices.Contains(features, m.feature) {
				features = append(features, m.feature)
			}
		}
	}
	return features
}
