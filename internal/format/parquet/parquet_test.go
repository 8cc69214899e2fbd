package parquet

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/tabletest"
)

// describe writes a table's values, and then what its columns are if not plain.
func describe(table format.Table) string {
	marks := ""
	for _, c := range table.Columns {
		if c.Problem != nil && c.Unusable == "" {
			return c.Problem.Error()
		}
		if mark := c.Unusable + c.Group; mark != "" {
			marks += fmt.Sprintf("; %s: %s", c.Name, mark)
		}
	}
	table.Columns = slices.DeleteFunc(table.Columns, func(c format.Column) bool { return c.Number < 0 && c.Text == nil })
	return tabletest.Describe(table) + marks
}

func TestFilesFromPandasAndPyarrow(t *testing.T) {
	for name, want := range map[string]string{
		"plain":         `x=[0.5 NaN -2] n=[1 2 3]`,
		"named_index":   `*sample=["007" "b" "c"] x=[0.5 NaN -2] n=[1 2 3]`,
		"unnamed_index": `*=["30" "10" "9007199254740993"] x=[0.5 NaN -2] n=[1 2 3]`,
		"range_index":   `*=["1" "2"] x=[NaN -2] n=[2 3]`,
		"stale":         `x=[1.5 2.5]`,
		"bare_index":    `*=["a"] x=[0.5]`,
		"levels": `*patient_visit=["7_1" "7_2" "8_1"] patient=["7" "7" "8"] visit=["1" "2" "1"] x=[0.5 NaN -2] n=[1 2 3]` +
			`; patient: a level of the index; visit: a level of the index`,
		"lists":     `e[0]=[NaN 1 NaN] e[1]=[NaN 2 4]; e[0]: e; e[1]: e`,
		"spark":     `v[0]=[1 0 0 NaN] v[1]=[2 4 0 NaN] v[2]=[3 5 0 NaN]; v[0]: v; v[1]: v; v[2]: v`,
		"ragged":    `column "e": the list in row 2 has 1 values where the first has 2; make them all as long`,
		"nested":    `x=[0.5]; s: nested values; tags: nested values; grid: nested values`,
		"durations": `x=[0.5] wait=["2000000"] at=["10:30:00"]; wait: dates or times; at: dates or times`,
		"periods":   `x=[0.5] month=["2"] day=["2024-01-02"]; month: dates or times; day: dates or times`,
		"types": `id=["18446744073709551615" "7"] half=[1.5 -0.25] single=[0.1 2] small=[-3 NaN] flag=[1 0] ` +
			`price=[-1.25 300.5] kind=["" "é"] digits=["1" "2"] day=["2024-01-02" "1969-12-31"] time=["2024-01-02 03:04:05" ""]` +
			`; day: dates or times; time: dates or times`,
	} {
		table, err := Read([]string{filepath.Join("testdata", name+".parquet")}, Options{})
		if err != nil {
			t.Error(err)
		} else if got := describe(table); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestFoldersOfParts(t *testing.T) {
	for folder, want := range map[string]string{
		"parts": `x=[1 2.5] kind=["" "NA"]`,
		"hive": `id=["a" "b" "c"] x=[0.5 1.5 2.5] year=["9" "9" "10"] site=["N/A" "" "N/A"]` +
			`; year: the names of partitions; site: the names of partitions`,
	} {
		paths, err := PartsIn(filepath.Join("testdata", folder))
		if err != nil {
			t.Fatal(err)
		}
		if table, err := Read(paths, Options{}); err != nil {
			t.Error(err)
		} else if got := describe(table); got != want {
			t.Errorf("%s:\n got %s\nwant %s", folder, got, want)
		}
	}
}

func TestWhichFilesArePartsOfOneTable(t *testing.T) {
	plain, lists := fixture(t, "plain"), fixture(t, "lists")
	for names, want := range map[string]string{
		"part-10.parquet part-2.parquet":                          "map[.:[part-2.parquet part-10.parquet]]",
		"a-0-of-2.parquet b-0-of-1.parquet a-1-of-2.parquet":      "map[a:[a-0-of-2.parquet a-1-of-2.parquet]]",
		"d/k=1/x.parquet d/k=2/x.parquet":                         "map[d:[d/k=1/x.parquet d/k=2/x.parquet]]",
		"view1.parquet view2.parquet":                             "map[]",
		"seed=1/rna.parquet seed=1/adt.parquet":                   "map[]",
		"part1.parquet part2-lists.parquet":                       "map[]",
		"a/part-0.parquet b/part-0.parquet part-0.csv part-1.csv": "map[]",
	} {
		t.Chdir(t.TempDir())
		for _, path := range strings.Fields(names) {
			content := plain
			if strings.Contains(path, "lists") {
				content = lists
			}
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, content, 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		if got := filepath.ToSlash(fmt.Sprint(DataSets(strings.Fields(names)))); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
	if got := Lacking([]string{"a-0-of-3.parquet", "a-2-of-3.parquet", "b-0-of-1.parquet"}); got != 1 {
		t.Errorf("%d parts are lacking, want 1", got)
	}
}

func TestOptions(t *testing.T) {
	options := format.TableOptions{TextRows: []string{"007"}, Verbatim: func(_ int, name string) bool { return name == "n" }}
	table, err := Read([]string{"testdata/named_index.parquet"}, Options{TableOptions: options})
	if err != nil {
		t.Fatal(err)
	}
	got := tabletest.Describe(table) + fmt.Sprint(table.TextRows)
	if want := `*sample=["b" "c"] x=[NaN -2] n=["2" "3"][[007 0.5 1]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name+".parquet"))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	whole, cut := fixture(t, "plain"), filepath.Join(t.TempDir(), "cut.parquet")
	if err := os.WriteFile(cut, whole[:len(whole)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	for second, want := range map[string]string{
		"testdata/lists.parquet": "its columns are not those of testdata/plain.parquet",
		cut:                      "damaged or cut short",
	} {
		_, err := Read([]string{"testdata/plain.parquet", second}, Options{})
		if err == nil || !strings.HasPrefix(err.Error(), second) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", second, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"types", "lists", "spark", "nested", "levels", "durations", "range_index"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
		inMemory := &part{open: func(read func(*parquet.File) error) error {
			return open(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), read)
		}}
		table, _ := read([]*part{inMemory}, Options{})
		for _, column := range table.Columns {
			if column.Number >= table.Numbers.Cols || column.Text != nil && len(column.Text) != table.Numbers.Rows {
				t.Errorf("%+v does not fit its table", column)
			}
		}
	})
}
