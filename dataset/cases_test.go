package dataset

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format/tabletest"
)

// cells holds a view's values by sample and feature, in lower case.
type cells map[[2]string]float32

// plainTable is a file of testdata/cases, cut at its separators and no more, so that a test can say where the values lie.
type plainTable [][]string

func readPlain(t *testing.T, path string) (table plainTable) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(string(content), "\t", ","))) {
		table = append(table, strings.Split(strings.TrimSpace(line), ","))
	}
	return table
}

// region is the rows and columns, each from one up to another, that hold a view. names is the row of the header, and ids the column that names the rows.
type region struct {
	top, bottom, left, right int
	names, ids               int
	turned                   bool
}

func (r region) of(table plainTable) cells {
	values := make(cells)
	for _, row := range table[r.top:r.bottom] {
		for j := r.left; j < r.right; j++ {
			key := [2]string{row[r.ids], table[r.names][j]}
			if r.turned {
				key = [2]string{key[1], key[0]}
			}
			values[key] = parsed(row[j])
		}
	}
	return values
}

func parsed(cell string) float32 {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return float32(math.NaN())
	}
	return float32(x)
}

func checkCells(t *testing.T, d *Data, view int, want cells) {
	t.Helper()
	v := d.Views[view]
	if got := v.Count() * v.Columns(); got != len(want) {
		t.Fatalf("%s has %d samples of %d features, want %d cells; decisions %q", v.Name, v.Count(), v.Columns(), len(want), d.Decisions)
	}
	row := make([]float32, v.Columns())
	for i := range d.Samples() {
		v.Observed().CopyRow(row, i)
		for j, got := range row {
			id := strconv.Itoa(i)
			if d.IDs != nil {
				id = d.IDs[i]
			}
			x, ok := want[[2]string{strings.ToLower(id), strings.ToLower(v.Features[j])}]
			if v.Has(i) && (!ok || x != got && (!isNaN(x) || !isNaN(got))) {
				t.Fatalf("%s: %s of %s is %v, want %v (listed: %t)", v.Name, v.Features[j], id, got, x, ok)
			}
		}
	}
}

func inCases(t *testing.T, folder string) {
	t.Helper()
	t.Chdir(filepath.Join("testdata", "cases", folder))
}

func TestCasesByValue(t *testing.T) {
	rows := func(n, features int) region { return region{top: 1, bottom: 1 + n, left: 1, right: 1 + features} }
	columns := func(top, features, left, n int) region {
		return region{top: top, bottom: top + features, left: left, right: left + n, names: top - 1, turned: true}
	}
	mrn := func(n int) region { return region{top: 1, bottom: 1 + n, right: 4, ids: 4} }
	reads := region{top: 1, bottom: 61, left: 5, right: 6, ids: 4}
	grp := []region{{top: 2, bottom: 10, left: 1, right: 31, turned: true}}
	for _, c := range []struct {
		folder, files string
		options       Options
		samples       int
		// views holds the regions of each file.
		views [][]region
	}{
		{"integer-id-last", "a_reads.csv b_reads.csv", Options{}, 60, [][]region{{mrn(60), reads}, {mrn(60), reads}}},
		{"integer-id-last", "a21.csv b21.csv", Options{}, 21, [][]region{{mrn(21)}, {mrn(21)}}},
		{"row-numbers", "a.csv b.csv", Options{}, 30, [][]region{{rows(29, 4)}, {rows(29, 4)}}},
		{"id-case", "a.csv b.csv", Options{}, 60, [][]region{{rows(60, 6)}, {rows(60, 6)}}},
		{"shared-genes", "expression.csv mutation.csv", Options{}, 30, [][]region{{columns(1, 50, 1, 30)}, {columns(1, 30, 1, 30)}}},
		{"genes-in-rows", "cnv.csv rna.csv", Options{}, 12, [][]region{{columns(1, 150, 1, 12)}, {columns(1, 200, 1, 12)}}},
		{"featurecounts", "counts.txt", Options{}, 12, [][]region{{columns(2, 60, 6, 12)}}},
		{"mean-row", "a.csv", Options{}, 30, [][]region{{rows(30, 6)}}},
		{"mean-row", "mean.csv", Options{}, 30, [][]region{{rows(30, 6)}}},
		{"class-column", "a.csv b.csv", Options{}, 90, [][]region{{rows(90, 3)}, {rows(90, 3)}}},
		{"class-column", "a.csv b.csv", Options{Labels: "truth.csv"}, 90, [][]region{{rows(90, 3)}, {rows(90, 3)}}},
		{"column-y", "xy.csv", Options{}, 90, [][]region{{rows(90, 2)}}},
		{"column-y", "xy.csv", Options{Labels: "none"}, 90, [][]region{{rows(90, 2)}}},
		{"sentinel", "a.csv", Options{NA: []string{"none"}}, 90, [][]region{{rows(90, 12)}}},
		{"refusals", "grp.csv", Options{}, 30, [][]region{grp}},
		{"refusals", "grp.csv", Options{Labels: "Group"}, 30, [][]region{grp}},
		{"refusals", "x.gct", Options{}, 12, [][]region{{columns(3, 40, 2, 12)}}},
	} {
		t.Run(c.folder+" "+c.files, func(t *testing.T) {
			inCases(t, c.folder)
			paths := strings.Fields(c.files)
			d := mustLoad(t, paths, c.options)
			if d.Samples() != c.samples || len(d.Views) != len(c.views) || (d.Labels != nil) != (c.options.Labels != "" && c.options.Labels != "none") {
				t.Fatalf("%d samples, %d views and %d labels; decisions %q", d.Samples(), len(d.Views), len(d.Labels), d.Decisions)
			}
			for v, regions := range c.views {
				want := make(cells)
				for _, r := range regions {
					maps.Copy(want, r.of(readPlain(t, paths[v])))
				}
				checkCells(t, d, v, want)
			}
			// A model finds the same values in the files that it was fitted on, without the options.
			again := mustLoad(t, paths, Options{Expect: d.Schemas(), Labels: c.options.Labels})
			if render(again) != render(d) {
				t.Errorf("as new samples they are\n%.300s, not\n%.300s", render(again), render(d))
			}
		})
	}
}

func TestCasesThatAsk(t *testing.T) {
	for _, c := range [][3]string{
		{"id-suffix", "gene.txt methyl.txt", "--samples-in columns --id-column none"},
		{"sentinel", "a.csv", "--na -999, and if it is a value use --na none"},
		{"disjoint", "x.npy z.npy", "no sample in common"},
		{"refusals", "cp1252.csv", "--encoding windows-1252"},
	} {
		t.Run(c[0], func(t *testing.T) {
			inCases(t, c[0])
			_, err := Load(t.Context(), strings.Fields(c[1]), Options{})
			if err == nil || !strings.Contains(tabletest.Message(err), c[2]) || fault.KindOf(err) != fault.Input || strings.Contains(err.Error(), "--") {
				t.Errorf("got %v, want an error of the input with %q", err, c[2])
			}
		})
	}
}

func TestColumnsWithOtherIDsAreMatchedByPosition(t *testing.T) {
	inCases(t, "id-suffix")
	paths := []string{"gene.txt", "methyl.txt"}
	d := mustLoad(t, paths, Options{SamplesIn: Columns, IDColumn: "none"})
	for v, path := range paths {
		table := readPlain(t, path)
		table[0] = []string{""}
		for i := range 30 {
			table[0] = append(table[0], strconv.Itoa(i))
		}
		checkCells(t, d, v, region{top: 1, bottom: len(table), left: 1, right: 31, turned: true}.of(table))
	}
}

func TestAMarkEqualsAnEmptyCell(t *testing.T) {
	inCases(t, "sentinel")
	clean := readPlain(t, "a_na.csv")
	clean[0] = readPlain(t, "a.csv")[0]
	want := region{top: 1, bottom: 91, left: 1, right: 13}.of(clean)
	d := mustLoad(t, []string{"a.csv"}, Options{NA: []string{"-999"}})
	checkCells(t, d, 0, want)
	checkCells(t, mustLoad(t, []string{"a.csv"}, Options{Expect: d.Schemas()}), 0, want)
}

func TestLongTableByValue(t *testing.T) {
	inCases(t, "long-format")
	want := map[string]cells{"rna": {}, "lipid": {}}
	for _, row := range readPlain(t, "long.csv")[1:] {
		want[row[3]][[2]string{row[0], row[1]}] = parsed(row[2])
	}
	d := mustLoad(t, []string{"long.csv"}, Options{})
	if d.Samples() != 30 || len(d.Views) != 2 {
		t.Fatalf("%d samples and %d views", d.Samples(), len(d.Views))
	}
	checkCells(t, d, 0, want["rna"])
	checkCells(t, d, 1, want["lipid"])
}

func TestHeadersByValue(t *testing.T) {
	inCases(t, "refusals")
	table := readPlain(t, "mi.csv")
	for j := range table[1] {
		table[1][j] = table[0][j] + "_" + table[1][j]
	}
	checkCells(t, mustLoad(t, []string{"mi.csv"}, Options{}), 0, region{top: 3, bottom: 33, left: 1, right: 9, names: 1}.of(table))

	table = readPlain(t, "cp1252.csv")
	table[0][1], table[0][2] = "conc µg/l", "temp °c"
	checkCells(t, mustLoad(t, []string{"cp1252.csv"}, Options{Encoding: "Windows-1252"}), 0, region{top: 1, bottom: 31, left: 1, right: 7}.of(table))

	if got, want := mustLoad(t, []string{"grp.csv"}, Options{Labels: "Group"}).Labels, readPlain(t, "grp.csv")[1][1:]; !slices.Equal(got, want) {
		t.Errorf("the labels are %v, want %v", got, want)
	}
}
