package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// StaleIndex is the note on a table whose range of ids does not fit its rows.
const StaleIndex = "ignored the index that pandas saved, since the rows were filtered or split afterwards"

// counter returns the name and the entries of an index that every part stores as a range, or no entries.
func (b *builder) counter() (name string, ids []int64) {
	allDefault := true
	for _, p := range b.parts {
		r := p.index.counter
		switch {
		case r == nil || len(p.index.columns) > 0:
			return "", nil
		case !r.fits(p.rows):
			if !r.isDefault() {
				b.Notes = append(b.Notes, StaleIndex)
			}
			return "", nil
		}
		// Slices of one data frame go on counting where the last one stopped.
		allDefault = allDefault && (r.isDefault() || r.Name == "" && r.Step == 1 && r.Start == int64(p.firstRow))
		for i := range p.rows {
			ids = append(ids, r.Start+int64(i)*r.Step)
		}
	}
	if allDefault {
		return "", nil
	}
	return b.first.index.counter.Name, ids
}

// joinLevels puts first a column of all the index's levels, such as p1_2 for a patient and a visit, if only
// together they tell the rows apart. A single column beside them is a long table's values, and that stays as it is.
func (b *builder) joinLevels() {
	levels := len(b.first.index.columns)
	if levels < 2 || len(b.Columns) <= levels+1 || allDifferent(b.Columns[0].Text) ||
		slices.ContainsFunc(b.Columns[:levels], func(c format.Column) bool { return c.Text == nil }) {
		return
	}
	join := func(cell func(format.Column) string) string {
		parts := make([]string, levels)
		for j := range parts {
			parts[j] = cell(b.Columns[j])
		}
		return strings.Join(parts, "_")
	}
	ids := make([]string, b.rows)
	for i := range ids {
		ids[i] = join(func(c format.Column) string { return c.Text[i] })
	}
	if !allDifferent(ids) {
		return
	}
	name := join(func(c format.Column) string { return c.Name })
	b.Columns[0].Unusable = format.IndexLevel
	b.Columns = slices.Insert(b.Columns, 0, textColumn(name, ids))
	b.Notes = append(b.Notes, fmt.Sprintf("the first level of the index repeats, so the rows are named by all levels, as in %q", ids[0]))
}

func allDifferent(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}
