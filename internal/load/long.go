package load

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/matrix"
)

// What the columns of a long table are usually called.
var (
	featureName = regexp.MustCompile(`^(name|key|analyte|marker|measure(ment)?|param(eter)?|item|test|lipid|compound|tax(on|a)|species|term)(name|id)?$`)
	valueName   = regexp.MustCompile(`^(values?|counts?|abundance|expression|intensity|result|score)$`)
	viewName    = regexp.MustCompile(`^(view|assay|modality|omics?|layer|block|datatype)(name)?$`)
)

// longColumns says which columns of a long table, which has a row a value, hold what. The view may be absent.
type longColumns struct{ sample, feature, value, view int }

// addIfLong adds the views of a table that has a row for each sample and feature, and reports whether it is one.
func (l *loader) addIfLong(s *sheet) (bool, error) {
	at, isLong, err := l.findLongColumns(s)
	if err != nil || !isLong {
		return false, err
	}
	if s.Columns[at.value].Number < 0 {
		return false, s.unreadable(at.value)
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
	for _, rows := range groupBy(positions(len(views), func(int) bool { return true }), func(i int) string { return folded(views[i]) }) {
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
	return true, nil
}

// findLongColumns recognises a long table: one column names the samples, which recur, another names features, and one holds values.
func (l *loader) findLongColumns(s *sheet) (at longColumns, isLong bool, err error) {
	const widest = 16
	label, _ := s.column(l.labels.keyIn(s.path))
	rest := positions(len(s.Columns), func(j int) bool {
		c := s.Columns[j]
		return j != s.index && j != label && !s.dropped[j] && !means(c.Name, labelName) && !l.expectsFeature(c.Name) && c.Problem == nil
	})
	if len(rest) < 3 || len(rest) > widest || l.IDColumn == none || readsWords(l.kindOfTable(s)) || sameFile(s.path, l.labels.path) && label == absent ||
		slices.ContainsFunc(s.Columns, func(c format.Column) bool { return c.Group != "" }) {
		return at, false, nil
	}
	// take removes from the rest the first column that passes the earliest test that any passes.
	take := func(tests ...func(j int) bool) int {
		for _, test := range tests {
			if i := slices.IndexFunc(rest, test); i >= 0 {
				j := rest[i]
				rest = slices.Delete(rest, i, i+1)
				return j
			}
		}
		return absent
	}
	isName := func(j int) bool { return isWords(s.Columns[j]) || s.holdsIntegers(j) }
	headed := func(heading format.Heading) func(int) bool {
		return func(j int) bool { return format.HeadingOf(s.Columns[j].Name) == heading && isName(j) }
	}
	called := func(pattern *regexp.Regexp) func(int) bool {
		return func(j int) bool { return means(s.Columns[j].Name, pattern) && isWords(s.Columns[j]) }
	}
	hasValues := slices.ContainsFunc(rest, func(j int) bool { return means(s.Columns[j].Name, valueName) })
	asked, _ := s.column(l.IDColumn)
	at.sample = take(func(j int) bool { return j == asked }, headed(format.SampleIDs))
	at.view = take(called(viewName))
	at.feature = take(func(j int) bool { return headed(format.FeatureIDs)(j) && (hasValues || isWords(s.Columns[j])) }, called(featureName))
	if at.sample == absent {
		at.sample = take(headed(format.RowIDs), headed(format.OtherIDs))
	}
	values := filter(rest, func(j int) bool { return !isWords(s.Columns[j]) })
	text := filter(rest, func(j int) bool { return isWords(s.Columns[j]) })
	switch unnamed := len(values) == 1; {
	case len(values) == 0:
		return at, false, nil
	case at.sample != absent && at.feature == absent && unnamed && len(text) <= 1:
		// With no other column of words, what looked like the view names the features.
		if at.feature = take(func(j int) bool { return isWords(s.Columns[j]) }); at.feature == absent {
			at.feature, at.view = at.view, absent
		}
	case at.sample == absent && at.feature != absent && unnamed && len(text) == 1:
		at.sample = text[0]
	case at.sample == absent && at.feature == absent && unnamed && len(text) == 2 && s.isGrid(text[0], text[1]):
		return at, false, fault.Input.Errorf("%s has one row for each pair of columns %s and %s, as a long table has: name the samples with %v or %v, or use %v",
			s.origin, s.title(text[0]), s.title(text[1]), idOption.Is(s.key(text[0])), idOption.Is(s.key(text[1])), idOption.Is(none))
	}
	if at.sample == absent || at.feature == absent || !s.recurs(at.sample, at.feature) && !l.expectsFeature(s.cells(at.feature)[0]) {
		return at, false, nil
	}
	at.value, err = s.valueColumn(values, at)
	return at, true, err
}

// recurs reports whether the samples have several rows each, with several features among them.
func (s *sheet) recurs(sample, feature int) bool {
	return 3*countDifferent(s.cells(sample)) <= 2*s.Numbers.Rows && countDifferent(s.cells(feature)) > 1
}

// isGrid reports whether two columns both recur, and never as the same pair.
func (s *sheet) isGrid(a, b int) bool {
	pairs := slices.Clone(s.cells(a))
	for i, cell := range s.cells(b) {
		pairs[i] += "\x00" + cell
	}
	return len(pairs) >= enoughKeys && s.recurs(a, b) && s.recurs(b, a) && allDifferent(pairs)
}

// valueColumn picks the values among the numeric columns of a long table.
func (s *sheet) valueColumn(numeric []int, at longColumns) (int, error) {
	numeric = prefer(numeric, func(j int) bool { return means(s.Columns[j].Name, valueName) })
	if len(numeric) > 1 {
		numeric = prefer(numeric, func(j int) bool { return s.cells(j) == nil || s.bySample(j, at.sample) == nil })
	}
	if len(numeric) > 1 {
		return absent, fault.Input.Errorf("%s is a long table, with a row for each %s and %s, whose values could be any of the columns %s: leave out all but one with %v",
			s.origin, s.title(at.sample), s.title(at.feature), list(collect(numeric, s.title)), dropOption)
	}
	return numeric[0], nil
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
	var sample, feature []int
	b.rowNames, sample = enumerate(pick(s.cells(at.sample), rows))
	names := pick(features, rows)
	// A model's features that no new sample lists are unlisted like any other.
	if schema, ok := l.schemaOf(b.name, names); ok {
		names = append(names, schema.Features...)
	}
	b.columnNames, feature = enumerate(names)
	size, err := format.NewBudget().Reserve(5, len(b.rowNames), len(b.columnNames))
	if err != nil {
		return fmt.Errorf("%s: %w", b.origin, err)
	}
	values := matrix.Dense{Rows: len(b.rowNames), Cols: len(b.columnNames), Data: slices.Repeat([]float32{nan}, size)}
	b.values, b.listed = values, make([]bool, size)
	var repeated []string
	for p, i := range rows {
		cell := sample[p]*values.Cols + feature[p]
		if b.listed[cell] {
			repeated = append(repeated, fmt.Sprintf("(%q, %q)", b.rowNames[sample[p]], b.columnNames[feature[p]]))
		}
		values.Data[cell], b.listed[cell] = s.number(i, at.value), true
	}
	if repeated != nil {
		b.problem = fault.Input.Errorf("%s: more than one row has the sample and feature %s: keep one row for each, or add a column called view that tells them apart",
			b.origin, firstFew(repeated, 3))
	}
	return nil
}

// enumerate returns the different names as they first appear, and the position of each name among them.
func enumerate(names []string) (different []string, at []int) {
	position := make(map[string]int)
	at = collect(names, func(name string) int {
		i, ok := position[canonical(name)]
		if !ok {
			i = len(different)
			position[canonical(name)], different = i, append(different, name)
		}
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
