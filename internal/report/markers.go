package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/output"
)

const (
	// Past plainMarkerRows the table of all markers leaves out the features that are always 0 and, if that
	// is not enough, is compressed. Past maxMarkerRows it leaves out the smallest clusters.
	allMarkersFile  = "all-markers.csv"
	plainMarkerRows = 1_000_000
	maxMarkerRows   = 20_000_000
)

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
	_, err := io.WriteString(w, "cluster,view,feature,z,difference,log2_fold_change,cluster_mean,rest_mean,cluster_nonzero,rest_nonzero,observed\n")
	for clusters := range slices.Chunk(upTo(a.MarkedClusters()), max(a.threads, 1)) {
		if err = cmp.Or(err, a.stopped()); err != nil {
			return err
		}
		// The table can have millions of lines, so each thread makes those of one cluster.
		texts := make([][]byte, len(clusters))
		var writers sync.WaitGroup
		for i, c := range clusters {
			writers.Go(func() { texts[i] = a.markerLines(c) })
		}
		writers.Wait()
		for _, text := range texts {
			if err == nil {
				_, err = w.Write(text)
			}
		}
	}
	return err
}

func (a *analysis) markerLines(cluster int) []byte {
	type ranked struct {
		z      float64
		column int
	}
	var text bytes.Buffer
	out, record := csv.NewWriter(&text), make([]string, 11)
	for v, table := range a.markers {
		var order []ranked
		for _, j := range a.marked(v) {
			order = append(order, ranked{table.Feature(j).In(cluster).Z(), j})
		}
		slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(descending(a.z, b.z), a.column-b.column) })
		record[0], record[1] = cell(cluster), cell(a.Data.Views[v].Name)
		for _, r := range order {
			m := table.Feature(r.column).In(cluster)
			record[2], record[10] = format.EscapeFormula(m.Name()), strconv.Itoa(m.Observed)
			for i, x := range [...]float64{r.z, m.Difference(), m.Log2FoldChange(), m.ClusterMean, m.RestMean, m.ClusterNonZero, m.RestNonZero} {
				record[3+i] = numberCell(x)
			}
			_ = out.Write(record) // A buffer never fails.
		}
	}
	out.Flush()
	return text.Bytes()
}

func compress(w io.Writer, level int, write func(io.Writer) error) error {
	packer, err := gzip.NewWriterLevel(w, level)
	if err != nil {
		return err
	}
	return cmp.Or(write(packer), packer.Close())
}
