package dataset

import (
	"fmt"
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
	for _, s := range sheets {
		if s.id != absent {
			l.decide("%s: column %s names the rows", s.origin, s.title(s.id))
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
		if c.Text != nil && j != label && !s.dropped[j] && !means(c.Name, labelName) {
			withText = append(withText, j)
		}
	}
	for _, holdsIDs := range []func(j int, c format.Column) bool{
		func(j int, c format.Column) bool { return j == 0 && s.HasIndex && c.Number < 0 },
		func(j int, c format.Column) bool {
			return j == 0 && (namesIDs(c.Name) || means(c.Name, featureName) && c.Number < 0)
		},
		func(_ int, c format.Column) bool {
			return namesIDs(c.Name) && !looksLikeClasses(c.Text) && (c.Number < 0 || every(c.Text, isInteger))
		},
		func(j int, c format.Column) bool { return j == 0 && isWords(c) && !looksLikeClasses(c.Text) },
		func(j int, c format.Column) bool { return j == 0 && s.HasIndex && !isCounter(c.Text) },
		func(_ int, c format.Column) bool {
			return isWords(c) && len(c.Text) > 2 && allDifferent(c.Text) && !numberLike.MatchString(c.Text[0])
		},
		func(j int, _ format.Column) bool { return j == 0 && s.HasIndex },
	} {
		if at := slices.IndexFunc(withText, func(j int) bool { return holdsIDs(j, s.Columns[j]) }); at >= 0 {
			s.id = withText[at]
			return nil
		}
	}
	return nil
}

func isWords(c format.Column) bool { return c.Number < 0 && !c.MostlyNumbers }

// integerKeys returns the first column if it holds integers that all differ, and so may be ids.
func (s *sheet) integerKeys() []string {
	keys := s.Columns[0].Text
	if len(s.Columns) == 1 || s.dropped[0] || keys == nil || !every(keys, isInteger) || !allDifferent(keys) {
		return nil
	}
	return keys
}

// findIntegerIDs decides whether a first column of distinct integers, under a
// name that says nothing, holds ids or a feature.
func (l *loader) findIntegerIDs(s *sheet, sheets []*sheet) error {
	keys, name := s.integerKeys(), s.Columns[0].Name
	if label, _ := s.column(l.labels.keyIn(s.path)); s.id != absent || keys == nil || label == 0 {
		return nil
	}
	if len(l.Expect) > 0 {
		if isID, known := l.modelLacksFirstColumn(s); known {
			if isID {
				s.id = 0
			}
			return nil
		}
	}
	// A few rows of counts may differ, or count up, by chance.
	const enoughRows = 8
	padded := slices.ContainsFunc(keys, func(key string) bool { return len(key) > 1 && strings.HasPrefix(key, "0") })
	if padded || l.labelsOnly || len(keys) >= enoughRows && isCounter(keys) && s.HasHeader {
		s.id = 0
		return nil
	}
	mine := setOf(keys)
	for _, other := range sheets {
		theirs := other.integerKeys()
		if other.id != absent {
			theirs = other.cells(other.id)
		}
		if other == s || mine.overlap(theirs) < 0.5 {
			continue
		}
		sameName := name == other.Columns[0].Name && !genericName.MatchString(letters(name))
		if sameName || other.id != absent && !isCounter(theirs) {
			s.id = 0
			return nil
		}
		if len(keys) >= enoughRows {
			return fmt.Errorf("%s: column 1 holds distinct integers (%s) that %s has too, and could be ids or a feature: use --id-column 1 or --id-column none",
				s.origin, firstFew(keys, 3), other.origin)
		}
	}
	if len(keys) >= 3*enoughRows {
		l.warn("%s: column %s holds a different integer in every row, and is taken as a feature; if it holds ids, use --id-column 1",
			s.origin, s.title(0))
	}
	return nil
}

// modelLacksFirstColumn reports whether the model has no feature of the first
// column's name, and whether there are names to tell by.
func (l *loader) modelLacksFirstColumn(s *sheet) (lacks, known bool) {
	features := setOf(collect(l.Expect, func(schema Schema) []string { return schema.Features })...)
	return !features[s.Columns[0].Name], s.HasHeader && len(features) > 0
}
