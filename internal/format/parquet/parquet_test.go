package parquet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/tabletest"
)

func TestFilesFromPandas(t *testing.T) {
	for name, want := range map[string]string{
		"plain":         `x=[0.5 NaN -2] n=[1 2 3]`,
		"named_index":   `*sample=["007" "b" "c"] x=[0.5 NaN -2] n=[1 2 3]`,
		"unnamed_index": `*=["30" "10" "9007199254740993"] x=[0.5 NaN -2] n=[1 2 3]`,
		"range_index":   `*=["1" "2"] x=[NaN -2] n=[2 3]`,
		"lists":         `e[0]=[NaN 1 NaN] e[1]=[NaN 2 4]`,
		"types": `id=["18446744073709551615" "7"] half=[1.5 -0.25] single=[0.1 2] small=[-3 NaN] flag=[1 0] ` +
			`price=[-1.25 300.5] kind=["" "é"] digits=["1" "2"] day=["2024-01-02" "1969-12-31"] time=["2024-01-02 03:04:05" ""]`,
	} {
		tables, err := Read(filepath.Join("testdata", name+".parquet"), format.TableOptions{})
		if err != nil {
			t.Error(err)
		} else if got := tabletest.Describe(tables[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	options := format.TableOptions{TextRows: []string{"007"}, Verbatim: func(_ int, name string) bool { return name == "n" }}
	tables, err := Read("testdata/named_index.parquet", options)
	if err != nil {
		t.Fatal(err)
	}
	got := tabletest.Describe(tables[0]) + fmt.Sprint(tables[0].TextRows)
	if want := `*sample=["b" "c"] x=[NaN -2] n=["2" "3"][[007 0.5 1]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	whole, err := os.ReadFile("testdata/plain.parquet")
	if err != nil {
		t.Fatal(err)
	}
	cut := filepath.Join(t.TempDir(), "cut.parquet")
	if err := os.WriteFile(cut, whole[:len(whole)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"testdata/ragged.parquet": `column "e": the list in row 2 has 1 values where the first has 2`,
		"testdata/nested.parquet": `column "s": only plain values`,
		cut:                       "damaged or cut short",
	} {
		_, err := Read(path, format.TableOptions{})
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", path, err, want)
		}
	}
}
