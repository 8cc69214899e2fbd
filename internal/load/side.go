package load

import (
	"cmp"
	"context"
	"fmt"
)

// readAnnotations reads a file that lies beside the input and holds no view, such as a
// sheet of labels: every column or vector other than the ids describes the samples.
// key names the one that the user asks for, if any.
func readAnnotations(ctx context.Context, path, key string, options Options) ([]*annotation, error) {
	l, err := newLoader(options)
	if err != nil {
		return nil, err
	}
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
		if err := l.annotateSheet(s); err != nil {
			return nil, err
		}
	}
	return l.annotations, l.mapped.Err()
}

func (l *loader) annotateSheet(s *sheet) error {
	asked, err := s.column(l.labels.key)
	if err = cmp.Or(err, l.findIDColumn(s)); err != nil {
		return err
	}
	// With no features to be among, distinct integers at the start are ids.
	if j := s.leadingKeys(); j != absent && j != asked && (l.IDColumn == "" || s.id == absent) {
		s.id = j
	}
	if err := s.keepText(s.id, asked); err != nil {
		return err
	}
	var ids []string
	if s.id != absent {
		if ids, err = s.cells(s.id), s.checkOneTable(); err != nil {
			return err
		}
	}
	rest := positions(len(s.Columns), func(j int) bool { return j != s.id && j != s.index })
	for _, j := range rest {
		c := s.Columns[j]
		hinted := means(c.Name, labelName) || letters(c.Name) == "cluster"
		if j == asked && c.Problem != nil {
			return fmt.Errorf("%s: %w", s.origin, c.Problem)
		}
		if j != asked && (c.Unusable != "" || c.Group != "" || !hinted && !isPlainText(c) && len(s.Columns) > maxLabelColumns) {
			continue
		}
		a := s.annotation(j, len(rest) == 1)
		switch {
		case a == nil:
			continue
		case j == asked:
			a.rank = requested
		case len(rest) == 1 || hinted && s.couldBeClasses(j):
			a.rank = named
		}
		a.IDs = ids
		l.annotations = append(l.annotations, a)
	}
	l.annotations = append(l.annotations, l.annotateRows(s, nil, filter(rest, func(j int) bool { return s.Columns[j].Number >= 0 }))...)
	return nil
}

// maxLabelColumns is the width up to which any column of a label file is a
// candidate. A wider table is features, among which the labels must be named.
const maxLabelColumns = 50
