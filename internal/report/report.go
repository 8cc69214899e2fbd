// Package report explains a fit: one self-contained page, the numbers behind its
// charts as CSV, and on request each chart as a file. No file depends on the
// number of threads, and the page has a bound on its size.
package report

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/chart"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/report/covariate"
)

// The report's names in a fit's folder. A stale file in the two folders is removed, so
// they do not have names that a user's own folders are likely to have.
const (
	PageFile      = "report.html"
	TablesFolder  = "report-tables"
	FiguresFolder = "report-figures"
)

// Fit is all that a report is made from.
type Fit struct {
	Data       *dataset.Data
	Result     *facet.Result
	Run        output.Run
	Covariates covariate.Findings
}

// Options says what to write besides the page and its tables.
type Options struct {
	// Figures is the format of the charts' own files: "svg", "pdf", "png", or "" for none.
	Figures string
	// Threads bounds the CPU cores in use, and never changes a file. 0 means all.
	Threads int
}

// Validate checks the fields.
func (o Options) Validate() error {
	if o.Figures != "" && !slices.Contains(chart.Formats(), o.Figures) {
		return fault.Usage.Errorf("%v must be svg, pdf or png, not %q", fault.Field("Options.Figures"), o.Figures)
	}
	return nil
}

// Files computes the report of a fit, and returns its files in dir, the page first.
// A fault in the report must not cost the fit that is saved with it. So a panic is
// an error here, and the files are already drawn: only their writer can fail.
func Files(ctx context.Context, dir string, fit Fit, options Options) (files []output.File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			files, err = nil, fmt.Errorf("a bug in Facet stopped it: %v", cause)
		}
	}()
	if err := options.Validate(); err != nil {
		return nil, err
	}
	threads := runtime.GOMAXPROCS(0)
	if options.Threads > 0 {
		threads = min(threads, options.Threads)
	}
	a, err := analyse(ctx, fit, threads)
	if err != nil {
		return nil, err
	}
	for _, file := range a.files(dir, options.Figures) {
		var content recording
		if err := cmp.Or(file.Write(&content), ctx.Err()); err != nil {
			return nil, err
		}
		files = append(files, output.File{Path: file.Path, Write: content.replay})
	}
	return files, nil
}

// recording keeps what is written to it. Unlike a buffer, it never copies all of that in order to grow.
type recording [][]byte

func (r *recording) Write(text []byte) (int, error) {
	*r = append(*r, bytes.Clone(text))
	return len(text), nil
}

func (r *recording) replay(w io.Writer) error {
	for _, text := range *r {
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// files lists the page, the tables and, if they have a format, the figures.
func (a *analysis) files(dir, format string) []output.File {
	files := []output.File{{Path: filepath.Join(dir, PageFile), Write: a.writePage}, a.allMarkersIn(dir)}
	for _, t := range tables {
		if rows := t.rows(a); len(rows) > 0 {
			files = append(files, output.File{Path: t.path(dir), Write: func(w io.Writer) error { return writeCSV(w, t.header, rows) }})
		}
	}
	if format == "" {
		return files
	}
	for _, f := range figures {
		if drawn := f.chart(a); drawn != nil {
			files = append(files, output.File{Path: f.path(dir, format), Write: func(w io.Writer) error { return chart.Write(w, drawn, format) }})
		}
	}
	return files
}

// Paths lists every path in dir that a report could write, whatever its fit and options.
func Paths(dir string) []string {
	allMarkers := filepath.Join(dir, TablesFolder, allMarkersFile)
	paths := []string{filepath.Join(dir, PageFile), allMarkers, allMarkers + ".gz"}
	for _, t := range tables {
		paths = append(paths, t.path(dir))
	}
	for _, f := range figures {
		for _, format := range chart.Formats() {
			paths = append(paths, f.path(dir, format))
		}
	}
	return paths
}
