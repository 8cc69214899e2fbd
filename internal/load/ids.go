package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// settleIDs looks for the ids that only the tables together show, and says what was found.
func (l *loader) settleIDs(sheets []*sheet) error {
	if l.IDColumn != none {
		if err := l.findKeys(sheets); err != nil {
			return err
		}
	}
	withIDs := filter(sheets, func(s *sheet) bool { return s.id != absent })
	for _, s := range withIDs {
		if err := cmp.Or(s.keepText(s.id), s.checkOneTable()); err != nil {
			return err
		}
	}
	line := func(s *sheet) string {
		if l.IDColumn == "" && s.numbersRows() {
			return fmt.Sprintf("column %s numbers the rows", s.title(s.id))
		}
		return fmt.Sprintf("column %s names the rows", s.title(s.id))
	}
	for _, group := range groupBy(withIDs, line) {
		l.decide("%s: %s", list(collect(group, func(s *sheet) string { return s.name })), line(group[0]))
	}
	return nil
}

// checkOneTable refuses tables that lie side by side, each with its own order of ids.
func (s *sheet) checkOneTable() error {
	ids := s.Columns[s.id]
	for j, c := range s.Columns {
		if c.Name != "" && c.Name == ids.Name && c.Text != nil && !s.dropped[j] && !slices.Equal(c.Text, ids.Text) {
			return fault.Input.Errorf("%s: columns %d and %d are both called %q but list different ids: give each table its own file or sheet",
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
	if l.IDColumn == none && l.SamplesIn != Columns && !s.SamplesInColumns {
		return nil
	}
	// Where the samples are columns, what names the rows names the features.
	if s.id, err = s.column(l.IDColumn); err != nil {
		return err
	}
	if s.id != absent {
		l.used[option{"--id-column", l.IDColumn}] = true
		if s.Columns[s.id].Problem != nil {
			return fmt.Errorf("%s: %w", s.origin, s.Columns[s.id].Problem)
		}
		return s.keepText(s.id)
	}
	label, err := s.column(l.labels.keyIn(s.path))
	if err != nil || len(s.Columns) == 1 {
		return err
	}
	s.id = l.idsBySigns(s, label)
	return nil
}

// idsBySigns returns the column that the surest of idRules picks, or absent.
func (l *loader) idsBySigns(s *sheet, label int) int {
	var withText []int
	for j, c := range s.Columns {
		if c.Text != nil && j != label && !s.dropped[j] && c.Group == "" && !means(c.Name, labelName) && !l.expectsFeature(c.Name) {
			withText = append(withText, j)
		}
	}
	for _, holdsIDs := range idRules {
		if at := slices.IndexFunc(withText, func(j int) bool { return holdsIDs(s, j) }); at >= 0 {
			return withText[at]
		}
	}
	return absent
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
		return j == 0 && isWords(s.Columns[0]) && s.Columns[0].Unusable == "" && !looksLikeClasses(s.Columns[0].Text)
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
		return isWords(c) && c.Unusable == "" && len(c.Text) > 2 && (len(s.Columns) > 2 || !s.HasIndex) &&
			!numberLike.MatchString(c.Text[0]) && allDifferent(c.Text)
	},
	// A first column of dates that all differ.
	func(s *sheet, j int) bool {
		return j == 0 && s.Columns[0].Unusable == format.Dates && allDifferent(s.Columns[0].Text)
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

// numbersRows reports whether the ids are only the row numbers that pandas and R write by default.
func (s *sheet) numbersRows() bool {
	return s.HasIndex && s.id == 0 && !namesIDs(s.Columns[0].Name) && isCounter(s.Columns[0].Text)
}

func endsInID(name string) bool { return strings.HasSuffix(letters(name), "id") }
