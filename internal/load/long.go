package load

import (
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/matrix"
)

// addIfLong adds the views of a table that has a row for each sample and feature, and reports whether it is one.
func (l *loader) addIfLong(s *sheet) (bool, error) {
	at, isLong, err := l.findLongColumns(s)
	if err != nil || !isLong {
		return false, err
	}
	if s.Columns[at.value].Number < 0 {
		return false, s.withText(at.value).unreadable(at.value)
	}
	if err := s.keepText(at.sample, at.feature, at.view); err != nil {
		return false, err
	}
	for _, row := range s.TextRows {
		if !l.dropsVariable(row[0]) {
			return false, fault.Input.Errorf("%s: %q starts a row of a long table, where it cannot be the labels: give them a column or a file of their own", s.origin, row[0])
		}
	}
	line := fmt.Sprintf("%s is a long table: column %s names the sample, %s the feature, and %s holds the value", s.origin, s.title(at.sample), s.title(at.feature), s.title(at.value))
	views := make([]string, s.Numbers.Rows)
	if at.view != absent {
		views, line = s.cells(at.view), line+fmt.Sprintf("; %s names the view", s.title(at.view))
	}
	l.decide("%s", line)
	for _, j := range []int{at.sample, at.feature, at.view} {
		if j != absent && slices.Contains(s.cells(j), "") {
			return false, fault.Input.Errorf("%s: column %s is empty in row %d of the data: fill it in", s.origin, s.title(j), slices.Index(s.cells(j), "")+1)
		}
	}
	_, view := enumerate(views, loosely)
	for _, rows := range groupBy(upTo(len(views)), func(i int) int { return view[i] }) {
		b := &block{name: s.name, cell: s.Sheet, path: s.path, origin: s.origin, axis: Rows, corner: s.Columns[at.sample].Name}
		if name := views[rows[0]]; name != "" {
			if l.dropsVariable(name) {
				continue
			}
			b.name, b.cell, b.origin = s.nameOf(name), name, s.origin+": "+name
		}
		if err := l.widen(b, s, at, rows); err != nil {
			return false, err
		}
		l.blocks = append(l.blocks, b)
	}
	l.annotateLong(s, at)
	l.annotateFacts(s, at.sample, true)
	return true, nil
}

// bySample returns each sample's first row, or nil if column j differs between the rows of a sample.
func (s *sheet) bySample(j, sample int) (rows []int) {
	first, cells := make(map[string]int), s.cells(j)
	for i, id := range s.cells(sample) {
		if at, ok := first[id]; !ok {
			first[id], rows = i, append(rows, i)
		} else if cells[at] != cells[i] {
			return nil
		}
	}
	return rows
}

// widen gives a block a row a sample and a column a feature, from the given rows of a long table.
func (l *loader) widen(b *block, s *sheet, at longColumns, rows []int) error {
	features := s.cells(at.feature)
	if len(l.Drop) > 0 {
		rows = filter(rows, func(i int) bool { return !l.dropsVariable(features[i], b.name+":"+features[i]) })
	}
	samples, features := pick(s.cells(at.sample), rows), pick(features, rows)
	// A model's features that no new sample lists are unlisted like any other.
	schema := l.schemaOf(b.name, features)
	features = append(slices.Clone(schema.Features), features...)

	// Names are typed once for each row, so those that differ only in case are one, unless that gives a cell two values.
	var repeated []string
	for _, form := range []func(string) string{caseless, canonical} {
		var sample, feature []int
		b.rowNames, sample = enumerate(samples, form)
		b.columnNames, feature = enumerate(features, form)
		feature = feature[len(schema.Features):]
		size, err := format.NewBudget().Reserve(5, len(b.rowNames), len(b.columnNames))
		if err != nil {
			return fmt.Errorf("%s: %w", b.origin, err)
		}
		values := matrix.Dense{Rows: len(b.rowNames), Cols: len(b.columnNames), Data: slices.Repeat([]float32{nan}, size)}
		b.values, b.listed, repeated = values, make([]bool, size), nil
		for p, i := range rows {
			cell := sample[p]*values.Cols + feature[p]
			if b.listed[cell] {
				repeated = append(repeated, fmt.Sprintf("(%q, %q)", b.rowNames[sample[p]], b.columnNames[feature[p]]))
			}
			values.Data[cell], b.listed[cell] = s.number(i, at.value), true
		}
		if repeated == nil && allDifferent(collect(schema.Features, form)) {
			return nil
		}
	}
	b.problem = fault.Input.Errorf("%s: more than one row has the sample and feature %s: keep one row for each, or add a column called view that tells them apart",
		b.origin, firstFew(repeated, 3))
	return nil
}

// enumerate returns the names that differ in the given form, as they first appear, and the position of each name among them.
func enumerate(names []string, form func(string) string) (different []string, at []int) {
	byForm, asTyped := make(map[string]int), make(map[string]int)
	at = collect(names, func(name string) int {
		i, ok := asTyped[name]
		if ok {
			return i
		}
		if i, ok = byForm[form(name)]; !ok {
			i = len(different)
			byForm[form(name)], different = i, append(different, name)
		}
		asTyped[name] = i
		return i
	})
	return different, at
}

// annotateLong takes the labels from a further column of a long table, and lists the others.
func (l *loader) annotateLong(s *sheet, at longColumns) {
	label, _ := s.column(l.labels.keyIn(s.path))
	var unused []string
	for j, c := range s.Columns {
		if j == s.index || s.dropped[j] || slices.Contains([]int{at.sample, at.feature, at.value, at.view}, j) {
			continue
		}
		var a *annotation
		if j == label || means(c.Name, labelName) && s.couldBeClasses(j) {
			a = s.annotation(j, false)
		}
		if a == nil {
			unused = append(unused, s.title(j))
			continue
		}
		if a.rank = named; j == label {
			a.rank = requested
		}
		rows := s.bySample(j, at.sample)
		if a.IDs, a.Classes = pick(s.cells(at.sample), rows), pick(a.Classes, rows); rows == nil {
			a.problem = fault.Input.Errorf("%s: column %s differs between the rows of a sample, so it cannot be the labels: correct it, or use %v",
				s.origin, s.title(j), labelsOption.Is(none))
		}
		l.annotations = append(l.annotations, a)
	}
	if unused != nil {
		l.decide("%s: left out the further columns, %s", s.origin, list(unused))
	}
}

// fillUnlisted decides what a long table means by having no row for a sample and a feature. Tallies are often
// saved without their zeros, and measurements without their gaps.
func (l *loader) fillUnlisted(b *block) error {
	unlisted := len(filter(b.listed, func(listed bool) bool { return !listed }))
	if unlisted == 0 {
		return nil
	}
	values := b.values.(matrix.Dense).Data
	isTally := func(x float32) bool { return isNaN(x) || x > 0 && float64(x) == math.Trunc(float64(x)) }
	switch {
	case b.kind == counts || b.kind == binary:
		for cell, listed := range b.listed {
			if !listed {
				values[cell] = 0
			}
		}
		l.decide("%s: the %s without a row count as 0", b.origin, counted(unlisted, "cell"))
	case b.kind == "" && len(l.Expect) == 0 && every(values, isTally):
		return fault.Input.Errorf("%s holds whole numbers and no 0, and has no row for %d of its %d cells: if they are 0 use %v, and if they are missing use %v",
			b.origin, unlisted, len(values), kindOfOption.Is(b.name+"="+counts), kindOfOption.Is(b.name+"=measurements"))
	}
	return nil
}
