package load

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// warnOfClassColumn looks for a column of a few integers that every view
// repeats. It is probably the class, which would make any score meaningless.
func (l *loader) warnOfClassColumn() {
	d := l.data
	if len(d.Views) < 2 {
		return
	}
	complete := make([]bool, d.count())
	for i := range complete {
		complete[i] = d.viewsOf(i) == len(d.Views)
	}
	prints := make([][]uint64, len(d.Views))
	for v, view := range d.Views {
		if prints[v] = integerColumns(View{Values: view.Values, Present: complete}); prints[v] == nil {
			return
		}
	}
	views := make(map[uint64]int)
	for v := range prints {
		for _, fingerprint := range prints[v] {
			if views[fingerprint] == v {
				views[fingerprint]++
			}
		}
	}
	// The class is usually last, and the check of the values is too slow for every column.
	for j, fingerprint := range slices.Backward(prints[0]) {
		if fingerprint == 0 || views[fingerprint] < len(prints) {
			continue
		}
		first := View{Features: d.Views[0].Features, Values: arrange.PickColumns(d.Views[0].Values, []int{j}), Present: complete}
		var classes []string
		for _, row := range arrange.Rows(first.Values, first.Present) {
			classes = append(classes, className(row.Values[0]))
		}
		if !looksLikeClasses(classes) {
			return
		}
		where, key := "column "+featureTitle(first.Features, j)+" of "+d.Views[0].Name, "COLUMN"
		if every(prints, func(view []uint64) bool { return view[len(view)-1] == fingerprint }) {
			where, key = "the last column", lastColumn
		}
		l.warn("%s holds the same %d integers in every view, and is probably the class: use --labels %s or --drop %s, or it is clustered as a feature",
			where, len(setOf(classes)), key, key)
		return
	}
}

// integerColumns returns a fingerprint of each column that holds only integers
// and is not nearly constant, and 0 for the others. It returns nil if there is no such column.
func integerColumns(v View) []uint64 {
	cols := width(v.Values)
	prints, fractional := make([]uint64, cols), make([]bool, cols)
	nonZero, changes, previous := make([]int, cols), make([]int, cols), make([]float32, cols)
	weights := rand.NewPCG(1, 1)
	left := cols
	for _, row := range arrange.Rows(v.Values, v.Present) {
		weight := weights.Uint64() | 1
		for p, x := range row.Values {
			switch j := row.Column(p); {
			case x == 0 || fractional[j]:
			case float64(x) != math.Trunc(float64(x)):
				if fractional[j], left = true, left-1; left == 0 {
					return nil
				}
			default:
				prints[j] += weight * uint64(int64(x))
				nonZero[j]++
				if x != previous[j] {
					changes[j], previous[j] = changes[j]+1, x
				}
			}
		}
	}
	n := len(filter(v.Present, func(has bool) bool { return has }))
	for j := range prints {
		rare, constant := 10*nonZero[j] < n, nonZero[j] == n && changes[j] == 1
		if fractional[j] || rare || constant {
			prints[j] = 0
		}
	}
	return prints
}

// warnOfSummaries looks for a spreadsheet's means and sums among the last samples.
func (l *loader) warnOfSummaries() {
	const lastFew = 8
	for _, b := range l.blocks {
		last := b.rowNames[max(0, len(b.rowNames)-lastFew):]
		if found := filter(last, func(id string) bool { return means(id, summaryName) }); len(found) > 0 {
			l.warn("%s: %s is taken for a sample; if it sums up the others, use --drop %[2]s", b.origin, strconv.Quote(found[0]))
		}
	}
}

func width(m matrix.Source) int {
	_, cols := m.Dims()
	return cols
}

// featureTitle names column j in a message.
func featureTitle(features []string, j int) string {
	if features == nil {
		return strconv.Itoa(j + 1)
	}
	return strconv.Quote(features[j])
}
