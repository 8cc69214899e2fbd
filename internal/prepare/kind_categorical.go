package prepare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// maxCategories bounds the different values of a column. More are ids or measurements.
const maxCategories = 1000

// Categorical is the name of the kind.
const Categorical Kind = "categorical"

// categorical codes have no order, so each gets a column of its own, which is 1 where a sample has it.
var categorical = kind{
	name:   Categorical,
	admit:  learnCategories,
	weigh:  (*learner).centre,
	reduce: reduceFlags,
}

// A one-hot step stores a row for each category, sorted by column, with these fields.
const (
	columnField = iota
	codeField
	shareField
	categoryFields
)

func learnCategories(l *learner) {
	tallies, observed := make([]map[float32]int, l.view.Columns()), make([]int, l.view.Columns())
	for j := range tallies {
		tallies[j] = map[float32]int{}
	}
	l.eachRow(l.view.WithGaps(), func(row []float32) {
		for j, code := range row {
			if isGap(code) {
				continue
			}
			observed[j]++
			if tallies[j][code]++; len(tallies[j]) > maxCategories {
				l.misdeclared(fmt.Sprintf("a categorical column can have up to %d different values, and column %d has more", maxCategories, j+1))
			}
		}
	})
	stored := matrix.Dense{Cols: categoryFields}
	for j, tally := range tallies {
		for _, code := range slices.Sorted(maps.Keys(tally)) {
			stored.Rows, stored.Data = stored.Rows+1, append(stored.Data, float32(j), code, float32(tally[code])/float32(observed[j]))
		}
	}
	if l.err == nil {
		l.add(OneHot, stored)
	}
}

func oneHotWidth(categories matrix.Dense, columns int) int {
	if categories.Cols != categoryFields {
		return 0
	}
	for c := range categories.Rows {
		if column := categories.Row(c)[columnField]; !(column >= 0 && column < float32(columns)) {
			return 0
		}
	}
	return categories.Rows
}

// oneHot gives a cell that is NA, or has a code that training did not see, each category's share of the training rows.
func oneHot(categories matrix.Dense, dst, src []float32) {
	known := make([]bool, len(src))
	for c := range dst {
		category := categories.Row(c)
		dst[c] = 0
		if j := int(category[columnField]); src[j] == category[codeField] {
			dst[c], known[j] = 1, true
		}
	}
	for c := range dst {
		if category := categories.Row(c); !known[int(category[columnField])] {
			dst[c] = category[shareField]
		}
	}
}
