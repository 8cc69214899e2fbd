package load

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// findIDColumns decides which column of each table names its rows.
func (l *loader) findIDColumns(sheets []*sheet) error {
	for _, s := range sheets {
		if err := l.findIDColumn(s); err != nil {
			return err
		}
	}
	if l.IDColumn != none {
		for _, s := range sheets {
			if err := l.findIntegerIDs(s, sheets); err != nil {
				return err
			}
		}
	}
	withIDs := filter(sheets, func(s *sheet) bool { return s.id != absent })
	for _, s := range withIDs {
		if err := s.checkOneTable(); err != nil {
			return err
		}
	}
	for _, group := range groupBy(withIDs, func(s *sheet) string { return s.title(s.id) }) {
		l.decide("%s: column %s names the rows", list(collect(group, func(s *sheet) string { return s.name })), group[0].title(group[0].id))
	}
	return nil
}

// checkOneTable refuses tables that lie side by side, each with its own order of ids.
func (s *sheet) checkOneTable() error {
	ids := s.Columns[s.id]
	for j, c := range s.Columns {
		if c.Name != "" && c.Name == ids.Name && c.Text != nil && !s.dropped[j] && !slices.Equal(c.Text, ids.Text) {
			return fmt.Errorf("%s: columns %d and %d are both called %q but list different ids: give each table its own file or sheet",
				s.origin, s.id+1, j+1, c.Name)
		}
	}
	return nil
}

// findIDColumn goes by what one table shows: its index, its header and its text.
func (l *loader) findIDColumn(s *sheet) (err error) {
	s.id, s.index = absent, absent
	if s.HasIndex && (l.IDColumn == none || s.Columns[0].Number >= 0) {
		// An index is no feature, even where another column holds the ids.
		s.index = 0
	}
	if l.IDColumn == none {
		return nil
	}
	if s.id, err = s.column(l.IDColumn); err != nil {
		return err
	}
	if s.id != absent {
		l.used[option{"--id-column", l.IDColumn}] = true
		if s.cells(s.id) == nil {
			return s.notANumber(s.id)
		}
		return nil
	}
	label, err := s.column(l.labels.keyIn(s.path))
	if err != nil || len(s.Columns) == 1 {
		return err
	}

	var withText []int
	for j, c := range s.Columns {
		if c.Text != nil && j != label && !s.dropped[j] && !means(c.Name, labelName) && !l.expectsFeature(c.Name) {
			withText = append(withText, j)
		}
	}
	for _, holdsIDs := range idRules {
		if at := slices.IndexFunc(withText, func(j int) bool { return holdsIDs(s, j) }); at >= 0 {
			s.id = withText[at]
			break
		}
	}
	return nil
}

// idRules lists the signs that a column holds ids, the surest first.
var idRules = []func(s *sheet, j int) bool{
	// An index of text.
	func(s *sheet, j int) bool { return j == 0 && s.HasIndex && s.Columns[0].Number < 0 },
	// A first column that is headed as ids, or as the names of features.
	func(s *sheet, j int) bool {
		c := s.Columns[j]
		return j == 0 && (namesIDs(c.Name) || headsFeatureNames(c))
	},
	// Any column that is headed as ids, and whose values could be.
	func(s *sheet, j int) bool { return namesIDs(s.Columns[j].Name) && couldBeIDs(s.Columns[j]) },
	// A first column of words that hardly repeat.
	func(s *sheet, j int) bool {
		return j == 0 && isWords(s.Columns[0]) && !looksLikeClasses(s.Columns[0].Text)
	},
	// Any column with a name such as mouse_id, whose values could be ids.
	func(s *sheet, j int) bool {
		return format.HeadingOf(s.Columns[j].Name) == format.OtherIDs && couldBeIDs(s.Columns[j])
	},
	// An index of numbers that do more than count the rows.
	func(s *sheet, j int) bool { return j == 0 && s.HasIndex && !isCounter(s.Columns[0].Text) },
	// Any column of words that all differ, unless it is all that the table holds.
	func(s *sheet, j int) bool {
		c := s.Columns[j]
		return isWords(c) && len(c.Text) > 2 && (len(s.Columns) > 2 || !s.HasIndex) &&
			!numberLike.MatchString(c.Text[0]) && allDifferent(c.Text)
	},
	// Row numbers.
	func(s *sheet, j int) bool { return j == 0 && s.HasIndex },
}

// headsFeatureNames tells gene_id, whatever its values, from a measurement of protein.
func headsFeatureNames(c format.Column) bool {
	return format.HeadingOf(c.Name) == format.FeatureIDs && (c.Number < 0 || endsInID(c.Name))
}

func couldBeIDs(c format.Column) bool {
	return !looksLikeClasses(c.Text) && (c.Number < 0 || every(c.Text, isInteger))
}

func isWords(c format.Column) bool { return c.Number < 0 && !c.MostlyNumbers }

// integerKeys returns the first column, after any row numbers, if it holds
// integers that all differ and so may be ids that findIDColumn could not see.
func (s *sheet) integerKeys() (j int, keys []string) {
	if s.id != absent {
		if !s.numbersRows() {
			return absent, nil
		}
		j = 1
	}
	if len(s.Columns) < j+2 || s.dropped[j] || s.Columns[j].Number < 0 || means(s.Columns[j].Name, labelName) {
		return absent, nil
	}
	// Without the cells as typed, only small integers are exact.
	for i := 0; s.Columns[j].Text == nil && i < s.Numbers.Rows; i++ {
		if x := float64(s.Numbers.Row(i)[s.Columns[j].Number]); x != math.Trunc(x) || math.Abs(x) >= 1<<24 {
			return absent, nil
		}
	}
	if keys = s.cells(j); !every(keys, isInteger) || !allDifferent(keys) {
		return absent, nil
	}
	return j, keys
}

// numbersRows reports whether the ids are only the row numbers that pandas and R write by default.
func (s *sheet) numbersRows() bool {
	return s.HasIndex && s.id == 0 && !namesIDs(s.Columns[0].Name) && isCounter(s.Columns[0].Text)
}

// findIntegerIDs decides whether a leading column of distinct integers, under a
// name that says nothing, holds ids or a feature.
func (l *loader) findIntegerIDs(s *sheet, sheets []*sheet) error {
	j, keys := s.integerKeys()
	if label, _ := s.column(l.labels.keyIn(s.path)); keys == nil || label == j || l.IDColumn != "" && s.id != absent {
		return nil
	}
	name := s.Columns[j].Name
	if s.HasHeader && slices.ContainsFunc(l.Expect, func(schema Schema) bool { return schema.Features != nil }) {
		if !l.expectsFeature(name) {
			s.id = j
		}
		return nil
	}
	padded := slices.ContainsFunc(keys, func(key string) bool { return len(key) > 1 && strings.HasPrefix(key, "0") })
	if padded || len(keys) >= enoughKeys && isCounter(keys) && s.HasHeader {
		s.id = j
		return nil
	}
	return l.compareKeys(s, j, keys, filter(sheets, func(other *sheet) bool { return other != s }))
}

// enoughKeys is the number of rows from which counts do not all differ, or count up, by chance.
const enoughKeys = 8

// compareKeys takes column j for ids if another table has the same integers, as ids or under the same name.
func (l *loader) compareKeys(s *sheet, j int, keys []string, others []*sheet) error {
	name := s.Columns[j].Name
	for _, other := range others {
		at, theirs := other.integerKeys()
		decided := other.id != absent && !other.numbersRows()
		if decided {
			theirs = other.cells(other.id)
		}
		switch {
		case overlap(keys, theirs) < 0.5:
		case decided || name == other.Columns[at].Name && !genericName.MatchString(letters(name)):
			s.id = j
			return nil
		case len(keys) >= enoughKeys:
			return fmt.Errorf("%s: column %s holds distinct integers (%s) that %s has too, and could be ids or a feature: use --id-column %d or --id-column none",
				s.origin, s.title(j), firstFew(keys, 3), other.origin, j+1)
		}
	}
	if len(keys) >= suspectKeys {
		l.warn("%s", s.mayHoldIDs(j))
	}
	return nil
}

// suspectKeys is the number of rows from which a feature of distinct integers gets a warning.
const suspectKeys = 3 * enoughKeys

func (s *sheet) mayHoldIDs(j int) string {
	return fmt.Sprintf("%s: column %s holds a different integer in every row, and is taken as a feature; if it holds ids, use --id-column %d",
		s.origin, s.title(j), j+1)
}

// laterKeys returns the one feature of distinct integers in a table without ids, or absent.
// Several such columns are large counts, and a leading one is left to findIntegerIDs.
func (s *sheet) laterKeys(features []int) int {
	if s.id != absent && !s.numbersRows() || s.Numbers.Rows < suspectKeys {
		return absent
	}
	found := absent
	for _, j := range features {
		if s.distinctIntegers(j) {
			if leading := j <= s.id+1; leading || found != absent {
				return absent
			}
			found = j
		}
	}
	return found
}

func (s *sheet) distinctIntegers(j int) bool {
	seen := make(map[float32]bool)
	for i := range s.Numbers.Rows {
		x := s.Numbers.Row(i)[s.Columns[j].Number]
		if float64(x) != math.Trunc(float64(x)) || seen[x] {
			return false
		}
		seen[x] = true
	}
	return true
}

// isBookkeeping reports whether column j, beside the ids, holds row numbers or
// further ids. As a feature it would cluster the samples by their order.
func (s *sheet) isBookkeeping(j int) bool {
	c := s.Columns[j]
	heading := format.HeadingOf(c.Name)
	isKey := heading == format.RowNumbers || heading == format.OtherIDs || heading != format.Unknown && endsInID(c.Name)
	if isKey && c.Text != nil {
		return c.Number >= 0 && every(textClasses(c.Text), func(cell string) bool { return cell == "" || isInteger(cell) })
	}
	if c.Number < 0 || j > s.id || s.Numbers.Rows < enoughKeys {
		return false
	}
	first := s.Numbers.Row(0)[c.Number]
	for i := range s.Numbers.Rows {
		if s.Numbers.Row(i)[c.Number] != first+float32(i) {
			return false
		}
	}
	return first == 0 || first == 1
}

func endsInID(name string) bool { return strings.HasSuffix(letters(name), "id") }
