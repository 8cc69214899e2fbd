package report

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/report/marker"
)

const (
	// maxMarkers is how many features are kept for each cluster.
	maxMarkers = 10
	// heatmapRows is about how many features the heat map has, unless there are more clusters.
	heatmapRows = 30

	// Past plainMarkerRows the table of all markers leaves out the features that are always 0 and, if that
	// is not enough, is compressed. Past maxMarkerRows it leaves out the smallest clusters.
	allMarkersFile  = "all-markers.csv"
	plainMarkerRows = 1_000_000
	maxMarkerRows   = 20_000_000
)

// findFeatures gives each shown cluster the features that differ most from the mean of all samples.
func (a *analysis) findFeatures(ctx context.Context) error {
	best := make([]shortlist[marker.Marker], min(a.Run.K, maxShown))
	for v, view := range a.Data.Views {
		table, err := marker.Summarise(ctx, view, cmp.Or(a.Run.Views[v].Kind, view.Kind), a.Result.Clusters, a.Run.K)
		if err != nil {
			return err
		}
		a.markers = append(a.markers, table)
		for c := range best {
			for _, j := range table.Active {
				// Less two standard errors, so that a view which few of the cluster have cannot win by chance.
				m := table.Feature(j).In(c)
				if size := math.Abs(m.Difference()); size > 1e-6 {
					best[c].offer(m, 2/math.Sqrt(float64(m.Observed))-size, maxMarkers)
				}
			}
		}
	}
	for c := range best {
		a.Clusters[c].Markers = best[c].items
		slices.SortStableFunc(best[c].items, func(m, n marker.Marker) int { return descending(math.Abs(m.Difference()), math.Abs(n.Difference())) })
	}
	return nil
}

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

// marked returns the columns of a view that the table of all markers has.
func (a *analysis) marked(view int) []int {
	all := 0
	for _, v := range a.Run.Views {
		all += v.Features
	}
	if all*a.Run.K > plainMarkerRows {
		return a.markers[view].Active
	}
	return upTo(a.Run.Views[view].Features)
}

// features counts the marked columns.
func (a *analysis) features() (count int) {
	for v := range a.markers {
		count += len(a.marked(v))
	}
	return count
}

// MarkedClusters is how many clusters the table of all markers has.
func (a *analysis) MarkedClusters() int {
	return min(a.Run.K, max(maxMarkerRows/max(a.features(), 1), 1))
}

// AllMarkers is the name of that table.
func (a *analysis) AllMarkers() string {
	if a.MarkedClusters()*a.features() > plainMarkerRows {
		return allMarkersFile + ".gz"
	}
	return allMarkersFile
}

func (a *analysis) allMarkersIn(dir string) output.File {
	file := output.File{Path: filepath.Join(dir, TablesFolder, a.AllMarkers()), Write: a.writeAllMarkers}
	if a.AllMarkers() != allMarkersFile {
		file.Write = func(w io.Writer) error { return compress(w, gzip.BestSpeed, a.writeAllMarkers) }
	}
	return file
}

// writeAllMarkers ranks the features of each view within each cluster, as enrichment tools take them.
func (a *analysis) writeAllMarkers(w io.Writer) error {
	out := csv.NewWriter(w)
	err := out.Write([]string{"cluster", "view", "feature", "z", "difference", "log2_fold_change", "cluster_mean", "rest_mean", "cluster_nonzero", "rest_nonzero", "observed"})
	for c := range a.MarkedClusters() {
		for v, table := range a.markers {
			if err = cmp.Or(err, a.stopped()); err != nil {
				return err
			}
			columns := a.marked(v)
			z, order := make([]float64, len(columns)), upTo(len(columns))
			for i, j := range columns {
				z[i] = table.Feature(j).In(c).Z()
			}
			slices.SortFunc(order, func(i, j int) int { return cmp.Or(descending(z[i], z[j]), i-j) })
			for _, i := range order {
				m := table.Feature(columns[i]).In(c)
				r := row{c, m.View(), m.Name(), z[i], m.Difference(), m.Log2FoldChange(), m.ClusterMean, m.RestMean, m.ClusterNonZero, m.RestNonZero, m.Observed}
				err = cmp.Or(err, out.Write(r.cells()))
			}
		}
	}
	out.Flush()
	return cmp.Or(err, out.Error())
}

func compress(w io.Writer, level int, write func(io.Writer) error) error {
	packer, err := gzip.NewWriterLevel(w, level)
	if err != nil {
		return err
	}
	return cmp.Or(write(packer), packer.Close())
}
