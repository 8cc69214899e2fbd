package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/report/marker"
)

const (
	// maxMarkers is how many features are kept for each cluster.
	maxMarkers = 10
	// heatmapRows is about how many features the heat map has, unless there are more clusters.
	heatmapRows = 30
)

// findFeatures gives each shown cluster the features that differ most from the mean of all samples.
func (a *analysis) findFeatures(ctx context.Context) error {
	best := make([]shortlist[marker.Marker], min(a.Run.K, maxShown))
	for v, view := range a.Data.Views {
		table, err := marker.Summarise(ctx, view, cmp.Or(a.Run.Views[v].Kind, view.Kind), a.Result.Clusters, a.Run.K, a.threads)
		if err != nil {
			return err
		}
		a.markers = append(a.markers, table)
		err = linear.NewTeam(a.threads).Each(ctx, len(best), func(_ *linear.Multiplier, c int) {
			for _, m := range table.Markers(c, table.Active) {
				// Less two standard errors, so that a view which few of the cluster have cannot win by chance.
				if size := strength(m); size > 1e-6 {
					best[c].offer(m, 2/math.Sqrt(float64(m.Observed))-size, maxMarkers)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	for c := range best {
		a.Clusters[c].Markers = best[c].items
		slices.SortStableFunc(best[c].items, func(m, n marker.Marker) int { return descending(strength(m), strength(n)) })
	}
	return nil
}

// strength is rounded, so that the order of the columns settles ties, and not the last bits of a sum.
func strength(m marker.Marker) float64 { return math.Abs(float64(float32(m.Difference()))) }

// DepthCorrected reports whether some view's values are counts that were scaled to one total.
func (a *analysis) DepthCorrected() bool {
	return slices.ContainsFunc(a.markers, func(t *marker.Table) bool { return t.Corrected })
}

// heatmapFeatures returns the first few markers of each shown cluster, and none twice.
func (a *analysis) heatmapFeatures() []marker.Feature {
	shown := a.Shown()
	quota := min(max(heatmapRows/len(shown), 1), 6)
	var features []marker.Feature
	for _, p := range shown {
		limit := len(features) + quota
		for _, m := range p.Markers {
			if len(features) < limit && !slices.Contains(features, m.Feature) {
				features = append(features, m.Feature)
			}
		}
	}
	return features
}
