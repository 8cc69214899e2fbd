package run

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/report"
)

// earlierReport lists the files of the report that an earlier fit left in dir. A file that
// the user has put there, or has changed since, is not among them.
func earlierReport(dir string) []string {
	var earlier struct {
		Report  []output.Digest `json:"report"`
		Command []string        `json:"command"`
	}
	text, err := os.ReadFile(filepath.Join(dir, output.RunFile))
	if err != nil || json.Unmarshal(text, &earlier) != nil {
		return nil
	}
	if earlier.Report == nil {
		return unlistedReport(dir, earlier.Command)
	}
	return slices.DeleteFunc(report.Paths(dir), func(path string) bool {
		return !slices.ContainsFunc(earlier.Report, func(file output.Digest) bool {
			return filepath.Join(dir, file.Path) == path && file.Matches(path)
		})
	})
}

// unlistedReport is earlierReport for a run.json of the first release, which lists no files.
// Its command says whether there was a report, and in which format its figures were.
func unlistedReport(dir string, command []string) []string {
	if slices.Contains(command, "--no-report") || !isFacetsPage(filepath.Join(dir, report.PageFile)) {
		return nil
	}
	line := strings.ReplaceAll(strings.Join(command, " "), "=", " ")
	return slices.DeleteFunc(report.Paths(dir), func(path string) bool {
		isFigure := filepath.Base(filepath.Dir(path)) == report.FiguresFolder
		return isFigure && !strings.Contains(line, "--figures "+strings.TrimPrefix(filepath.Ext(path), "."))
	})
}

// isFacetsPage knows a report by the end of its title, which stands near the start of the file.
func isFacetsPage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 4096))
	return err == nil && bytes.Contains(start, []byte(" · Facet</title>"))
}
