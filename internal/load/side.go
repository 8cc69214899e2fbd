package load

import (
	"context"
	"fmt"
)

// readAnnotations reads a file that lies beside the input and holds no view, such as a
// sheet of labels: every column or vector other than the ids describes the samples.
// key names the one that the user asks for, if any.
func (l *loader) readAnnotations(ctx context.Context, path, key string) ([]*annotation, error) {
	defer func() { l.mapped.Close() }()
	l.labels.key = key
	l.table.Verbatim = func(position int, _ string) bool { return position == 1 }
	if err := l.open(ctx, []string{path}); err != nil {
		return nil, err
	}
	for _, held := range l.containers {
		l.annotations = append(l.annotations, l.sortVariables(held.file, held.variables).vectors...)
	}
	for _, s := range l.sheets {
		if err := l.annotateSheet(s, l.facts.takesAll(path)); err != nil {
			return nil, err
		}
	}
	return l.annotations, l.mapped.Err()
}

// annotateSheet takes the columns that could be labels or, for facts, all that hold words or numbers.
func (l *loader) annotateSheet(s *sheet, facts bool) error {
	asked, err := s.column(l.labels.keyIn(s.path))
	if err != nil {
		return err
	}
	if asked != absent && s.Columns[asked].Problem != nil {
		return fmt.Errorf("%s: %w", s.origin, s.Columns[asked].Problem)
	}
	ids, keys, err := l.findSideIDs(s, asked)
	if err != nil {
		return err
	}
	rest := s.others()
	if facts {
		if err := s.keepText(filter(rest, func(j int) bool { return s.Columns[j].MostlyNumbers })...); err != nil {
			return err
		}
	}
	for _, j := range rest {
		if a := s.sideAnnotation(j, j == asked, len(rest) == 1, facts); a != nil {
			a.IDs, a.keys = ids, keys
			l.annotations = append(l.annotations, a)
		}
	}
	l.annotations = append(l.annotations, l.annotateRows(s, nil, filter(rest, func(j int) bool { return s.Columns[j].Number >= 0 }))...)
	return nil
}

// findSideIDs returns the ids that a table shows. If it shows none, it returns the columns that may yet prove to be the samples' ids.
func (l *loader) findSideIDs(s *sheet, asked int) (ids []string, keys [][]string, err error) {
	if err := l.findIDColumn(s); err != nil {
		return nil, nil, err
	}
	// With no features to be among, distinct integers at the start are ids.
	if j := s.leadingKeys(); j != absent && j != asked && (l.IDColumn == "" || s.id == absent) {
		s.id = j
	}
	var columns []int
	if s.id == absent || l.IDColumn == "" && isCounter(s.cells(s.id)) {
		columns = filter(s.others(), func(j int) bool { return j != asked && len(s.Columns) > 1 && s.mayBeKeys(j) })
		columns = columns[:min(len(columns), fewKeys)]
	}
	if err := s.keepText(append([]int{s.id, asked}, columns...)...); err != nil {
		return nil, nil, err
	}
	if s.id != absent {
		ids, err = s.cells(s.id), s.checkOneTable()
	}
	return ids, collect(columns, s.cells), err
}

// sideAnnotation returns column j, or nil if it is not asked for and can hardly describe the samples.
func (s *sheet) sideAnnotation(j int, asked, only, fact bool) *annotation {
	c := s.Columns[j]
	hinted := means(c.Name, labelName) || letters(c.Name) == "cluster"
	if !asked && (c.Unusable != "" || c.Group != "" || !fact && !hinted && !isPlainText(c) && len(s.Columns) > maxLabelColumns) {
		return nil
	}
	a := s.annotation(j, only)
	if fact {
		a = s.fact(j)
	}
	switch {
	case a == nil:
	case asked:
		a.rank = requested
	case fact:
	case only || hinted && s.couldBeClasses(j):
		a.rank = named
	}
	return a
}

// maxLabelColumns is the width up to which any column of a label file is a
// candidate. A wider table is features, among which the labels must be named.
const maxLabelColumns = 50
