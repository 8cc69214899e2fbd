package load

import (
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// maxWordRows bounds the rows of words in a table of numbers, each of which takes another reading.
const maxWordRows = 12

// setWordRowsAside takes out the rows that have words where every other row has numbers. They describe the
// samples if those are the columns. If the samples turn out to be rows, the first is the mistake that it returns.
func (l *loader) setWordRowsAside(s *sheet) (mistake, err error) {
	if s.id == absent || l.SamplesIn == Rows || l.SamplesIn == "" && format.HeadingOf(s.Columns[s.id].Name) == format.SampleIDs {
		return nil, nil
	}
	for range maxWordRows {
		j := s.firstWordRow()
		if j == absent || s.id != 0 {
			break
		}
		if mistake == nil {
			mistake = fault.Input.Errorf("%w; if the samples are the columns, use %v", s.unreadable(j), samplesInOption.Is("columns"))
		}
		s.options.TextRows = append(slices.Clip(s.options.TextRows), s.cells(s.id)[s.Columns[j].NonNumber.Row])
		if err := s.reread(); err != nil {
			return nil, err
		}
	}
	return mistake, nil
}

// firstWordRow returns a column whose first word lies in a row that has several words and no number, or absent.
func (s *sheet) firstWordRow() int {
	others := filter(s.others(), func(j int) bool { return !s.describesFeatures(j) })
	spoilt := filter(others, func(j int) bool { return s.Columns[j].MostlyNumbers })
	if len(spoilt) < 2 {
		return absent
	}
	rowOf := func(j int) int { return s.Columns[j].NonNumber.Row }
	first := slices.MinFunc(spoilt, func(a, b int) int { return rowOf(a) - rowOf(b) })
	row := rowOf(first)
	hasNumber := func(j int) bool { return s.Columns[j].Number >= 0 && !isNaN(s.number(row, j)) }
	if slices.ContainsFunc(others, hasNumber) || 2*len(filter(spoilt, func(j int) bool { return rowOf(j) == row })) <= len(spoilt) {
		return absent
	}
	return first
}

// annotateRows returns the rows that the reader set aside, which describe the samples if those are columns.
func (l *loader) annotateRows(s *sheet, b *block, features []int) []*annotation {
	var annotations []*annotation
	for _, row := range s.TextRows {
		if l.dropsVariable(row[0]) {
			l.decide("%s: dropped row %q", s.origin, row[0])
			continue
		}
		a := &annotation{name: row[0], path: s.path, isText: true, owner: b, axis: Columns}
		a.Classes = textClasses(pick(row, features), false)
		if s.HasHeader {
			a.IDs = collect(features, func(j int) string { return s.Columns[j].Name })
		}
		switch {
		case row[0] == l.labels.keyIn(s.path):
			a.rank = requested
		case means(row[0], labelName):
			a.rank = named
		}
		switch {
		case slices.Contains(l.facts.namesIn(s.path), row[0]):
			l.decide("%s: row %q describes the samples, so it is not a feature", s.origin, row[0])
		case a.rank == unlikely:
			l.decide("%s: left out row %q, which describes the samples; to score against it, use --labels %[2]q", s.origin, row[0])
		default:
			l.decide("%s: row %q is labels, not data", s.origin, row[0])
		}
		annotations = append(annotations, a)
	}
	return annotations
}
