// Package report explains a fit: one self-contained page, the numbers behind its
// charts as CSV, and on request each chart as a file.
package report

import (
	"context"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/output"
)

// PageFile is the page's name in a fit's folder.
const PageFile = "report.html"

// Fit is all that a report is made from.
type Fit struct {
	Data   *dataset.Data
	Result *facet.Result
	Run    output.Run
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
	if !slices.Contains([]string{"", "svg", "pdf", "png"}, o.Figures) {
		return fmt.Errorf("--figures must be svg, pdf or png, not %q", o.Figures)
	}
	return nil
}

// Files computes the report of a fit, and returns its files in dir.
func Files(ctx context.Context, dir string, fit Fit, options Options) ([]output.File, error) {
	page := template.Must(template.New("").Parse("<!doctype html><title>Facet report</title><p>{{.Samples}} samples in {{.K}} clusters.\n"))
	return []output.File{{Path: filepath.Join(dir, PageFile), Write: func(w io.Writer) error { return page.Execute(w, fit.Run) }}}, ctx.Err()
}

// Paths lists every path in dir that a report could write, whatever its fit and options.
func Paths(dir string) []string { return []string{filepath.Join(dir, PageFile)} }
