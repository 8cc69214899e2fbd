package load

import (
	"regexp"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// What the columns of a long table are usually called.
var (
	featureName = regexp.MustCompile(`^(name|key|analyte|marker|measure(ment)?|param(eter)?|item|test|lipid|compound|tax(on|a)|species|term)(name|id)?$`)
	valueName   = regexp.MustCompile(`^(values?|counts?|abundance|expression|intensity|result|score)$`)
	viewName    = regexp.MustCompile(`^(view|assay|modality|omics?|layer|block|datatype)(name)?$`)
)

// longColumns says which columns of a long table, which has a row a value, hold what. The view may be absent.
type longColumns struct{ sample, feature, value, view int }

// findLongColumns recognises a long table: one column names the samples, which recur, another names features, and one holds values.
func (l *loader) findLongColumns(s *sheet) (at longColumns, isLong bool, err error) {
	at, rest := s.nameLongColumns(l.mayBeLong(s), l.IDColumn)
	values := filter(rest, func(j int) bool { return !isWords(s.Columns[j]) })
	text := filter(rest, func(j int) bool { return isWords(s.Columns[j]) })
	if len(values) == 1 {
		if at, err = s.completeLongColumns(at, text); err != nil {
			return at, false, err
		}
	}
	if len(values) == 0 || at.sample == absent || at.feature == absent {
		return at, false, nil
	}
	// A table with many columns of numbers, and ids that tell its rows apart, is wide whatever its other columns are called.
	isWide := len(values) > 1 && !slices.ContainsFunc(values, s.isCalled(valueName)) && (s.id == absent || allDifferent(s.cells(s.id)))
	if isWide || !s.recurs(at.sample, at.feature) && !l.expectsFeature(s.cells(at.feature)[0]) {
		return at, false, nil
	}
	at.value, err = s.valueColumn(values, at)
	return at, true, err
}

// mayBeLong returns the columns that could make a long table, or nil if the table or the options rule one out.
func (l *loader) mayBeLong(s *sheet) []int {
	const widest = 16
	if len(s.Columns) > widest || l.IDColumn == none || readsWords(l.kindOfTable(s)) ||
		slices.ContainsFunc(s.Columns, func(c format.Column) bool { return c.Group != "" }) {
		return nil
	}
	label, _ := s.column(l.labels.keyIn(s.path))
	columns := positions(len(s.Columns), func(j int) bool {
		c := s.Columns[j]
		readable := c.Number >= 0 || c.NonNumber != nil || c.Text != nil
		return readable && j != s.index && j != label && !s.dropped[j] && !means(c.Name, labelName) && !l.expectsFeature(c.Name)
	})
	if len(columns) < 3 {
		return nil
	}
	return columns
}

func (s *sheet) isCalled(name *regexp.Regexp) func(j int) bool {
	return func(j int) bool { return means(s.Columns[j].Name, name) }
}

// nameLongColumns finds the parts of a long table that their names give away, and returns the other columns.
func (s *sheet) nameLongColumns(columns []int, idColumn string) (at longColumns, rest []int) {
	rest = columns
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
	headed := func(heading format.Heading, mayBeIntegers bool) func(int) bool {
		return func(j int) bool {
			return format.HeadingOf(s.Columns[j].Name) == heading && (isWords(s.Columns[j]) || mayBeIntegers && s.holdsIntegers(j))
		}
	}
	wordsCalled := func(name *regexp.Regexp) func(int) bool {
		return func(j int) bool { return s.isCalled(name)(j) && isWords(s.Columns[j]) }
	}
	asked, _ := s.column(idColumn)
	at.sample = take(func(j int) bool { return j == asked }, headed(format.SampleIDs, true))
	at.view = take(wordsCalled(viewName))
	// Integers under protein are a measurement, unless another column is called the values.
	at.feature = take(headed(format.FeatureIDs, slices.ContainsFunc(rest, s.isCalled(valueName))), wordsCalled(featureName))
	if at.sample == absent {
		at.sample = take(headed(format.RowIDs, true), headed(format.OtherIDs, true))
	}
	return at, rest
}

// completeLongColumns gives a table with one column of numbers the part that it lacks, if only one of its other columns of text can be that.
func (s *sheet) completeLongColumns(at longColumns, text []int) (longColumns, error) {
	switch hasSample, hasFeature := at.sample != absent, at.feature != absent; {
	case hasSample && !hasFeature && len(text) == 1:
		at.feature = text[0]
	case hasSample && !hasFeature && len(text) == 0:
		at.feature, at.view = at.view, absent
	case !hasSample && hasFeature && len(text) == 1 && (at.view != absent || s.isGrid(text[0], at.feature)):
		at.sample = text[0]
	case !hasSample && !hasFeature && len(text) == 2 && s.isGrid(text[0], text[1]):
		return at, fault.Input.Errorf("%s has one row for each pair of columns %s and %s, as a long table has: name the samples with %v or %v, or use %v",
			s.origin, s.title(text[0]), s.title(text[1]), idOption.Is(s.key(text[0])), idOption.Is(s.key(text[1])), idOption.Is(none))
	}
	return at, nil
}

// recurs reports whether the samples have several rows each, with several features among them.
func (s *sheet) recurs(sample, feature int) bool {
	return 3*countDifferent(collect(s.cells(sample), folded)) <= 2*s.Numbers.Rows && countDifferent(s.cells(feature)) > 1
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
	numeric = prefer(numeric, s.isCalled(valueName))
	if len(numeric) > 1 {
		numeric = prefer(numeric, func(j int) bool { return s.cells(j) == nil || s.bySample(j, at.sample) == nil })
	}
	if len(numeric) > 1 {
		return absent, fault.Input.Errorf("%s is a long table, with a row for each %s and %s, whose values could be any of the columns %s: leave out all but one with %v",
			s.origin, s.title(at.sample), s.title(at.feature), list(collect(numeric, s.title)), dropOption)
	}
	return numeric[0], nil
}
