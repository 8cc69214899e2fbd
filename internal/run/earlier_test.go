package run

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestTheReportOfARunThatListsNoFilesIsToldFromTheUsers(t *testing.T) {
	const page = "<title>Two clusters · Facet</title>"
	for _, c := range []struct {
		command, page string
		want          []string
	}{
		{`"fit", "--figures", "svg"`, page, []string{"report.html", "map.csv", "map.svg"}},
		{`"fit", "--figures=png"`, page, []string{"report.html", "map.csv", "map.png"}},
		{`"fit"`, page, []string{"report.html", "map.csv"}},
		{`"fit"`, "my own page", nil},
		{`"fit", "--no-report"`, page, nil},
	} {
		dir := filepath.Join(t.TempDir(), "out")
		err := os.CopyFS(dir, fstest.MapFS{
			"run.json":    {Data: []byte(`{"command": ["facet", ` + c.command + `]}`)},
			"report.html": {Data: []byte(c.page)},

			"report-tables/map.csv": {}, "report-figures/map.svg": {}, "report-figures/map.png": {},
		})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, path := range earlierReport(dir) {
			if _, err := os.Stat(path); err == nil {
				got = append(got, filepath.Base(path))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s, with the page %q, gave %q, want %q", c.command, c.page, got, c.want)
		}
	}
}
