package load

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/load/arrange"
)

// addSheets makes blocks and annotations of the tables.
func (l *loader) addSheets() error {
	var wide []*sheet
	for _, s := range l.sheets {
		if whole, err := l.setFactsAside(s); err != nil {
			return err
		} else if whole {
			continue
		}
		if err := l.findIDColumn(s); err != nil {
			return err
		}
		isLong, err := l.addIfLong(s)
		if err != nil {
			return err
		}
		if !isLong {
			wide = append(wide, s)
		}
	}
	// Tables wait for each other, since what they share shows which column holds ids.
	if err := l.settleIDs(wide); err != nil {
		return err
	}
	for _, s := range wide {
		if err := l.addTable(s); err != nil {
			return err
		}
	}
	// The blocks hold all that is still needed, and the text of the other columns may be large.
	l.sheets = nil
	return nil
}

// addTable makes blocks of a table's features, and annotations of its labels.
func (l *loader) addTable(s *sheet) (err error) {
	var rowOfWords error
	kind := l.kindOfTable(s)
	if readsWords(kind) {
		err = s.keepText(filter(s.others(), func(j int) bool { return s.Columns[j].MostlyNumbers })...)
	} else {
		rowOfWords, err = l.setWordRowsAside(s)
	}
	if err != nil {
		return err
	}
	l.dropSummaryRows(s)
	l.annotateFacts(s, s.id, false)
	roles, err := l.findRoles(s, kind)
	if err != nil {
		return err
	}
	with := func(wanted ...role) []int {
		return positions(len(roles), func(j int) bool { return slices.Contains(wanted, roles[j]) })
	}
	features := with(numbers, words, unreadable)
	if len(features) == 0 {
		return l.addLabelTable(s, roles, with(askedLabels, namedLabels, remark))
	}

	groups := groupBy(features, func(j int) string { return s.Columns[j].Group })
	annotations := s.annotations(roles, with(askedLabels, namedLabels), false)
	doubts := l.doubts(s, with(numbers))
	blocks := collect(groups, func(columns []int) *block { return l.cut(s, roles, columns, len(groups) == 1) })
	first := blocks[0]
	first.warnings, first.rowOfWords = doubts, rowOfWords
	first.remarks = collect(with(remark), s.key)
	first.levelled = collect(filter(with(remark), func(j int) bool { return s.hasLevels(j, mixed) }), s.key)
	for _, a := range annotations {
		a.owner, a.axis = first, Rows
		if l.Labels != "" && a.rank < requested {
			l.decide("%s: column %q looks like labels, so it is not a feature", s.origin, a.name)
		}
	}
	l.annotations = slices.Concat(l.annotations, l.annotateRows(s, first, features), annotations)
	l.blocks = append(l.blocks, blocks...)
	return nil
}

// cut makes a block of some columns. If they are all of the table's features, it overwrites the table's numbers.
func (l *loader) cut(s *sheet, roles []role, columns []int, whole bool) *block {
	b := &block{name: s.name, cell: s.Sheet, path: s.path, origin: s.origin}
	if group := s.Columns[columns[0]].Group; group != "" {
		if b.cell = group; !whole {
			b.name, b.origin = s.nameOf(group), s.origin+": "+group
		}
	}
	switch {
	case !whole:
		b.axis = Rows
	case l.SamplesIn != Rows && s.listsFeatures():
		b.axis = Columns
		l.decide("%s: samples are columns, since each row describes a feature", b.name)
	}
	if s.id != absent {
		b.rowNames, b.corner = s.cells(s.id), s.Columns[s.id].Name
		b.numbered = l.IDColumn == "" && s.numbersRows()
	}
	if at := slices.IndexFunc(columns, func(j int) bool { return roles[j] == unreadable }); at >= 0 {
		b.problem = l.unreadableFeature(s, columns[at])
		columns = filter(columns, func(j int) bool { return roles[j] != unreadable })
	}
	if s.HasHeader {
		b.columnNames = collect(columns, func(j int) string { return s.Columns[j].Name })
	}
	switch stored := collect(columns, func(j int) int { return s.Columns[j].Number }); {
	case slices.ContainsFunc(columns, func(j int) bool { return roles[j] == words }):
		b.values, b.text = s.numbersAndWords(roles, columns)
		b.decimalComma = s.DecimalComma
	case whole:
		b.values = arrange.KeepColumns(s.Numbers, stored)
	default:
		b.values = arrange.PickColumns(s.Numbers, stored)
	}
	return b
}

// doubts returns warnings of features that may be something else. A model that names its features leaves none.
func (l *loader) doubts(s *sheet, features []int) (warnings []string) {
	if len(l.Expect) > 0 {
		return nil
	}
	features = filter(features, func(j int) bool { return s.Columns[j].Group == "" })
	for _, j := range features {
		if name := s.Columns[j].Name; len(name) > 1 && means(name, labelName) {
			warnings = append(warnings, fmt.Sprintf("%s: column %q looks like a measurement, so it is a feature; if it is the labels, use --labels %[2]q", s.origin, name))
		}
	}
	if j := s.loneKeys(features); j != absent && l.IDColumn == "" {
		warnings = append(warnings, fmt.Sprintf("%s: column %s holds a different integer in every row, and is taken as a feature; if it holds ids, use --id-column %d",
			s.origin, s.title(j), j+1))
	}
	return warnings
}

// reportRemarks says which columns of text are no part of a view.
func (l *loader) reportRemarks(b *block) {
	switch n := len(b.remarks); {
	case n == 0:
	case b.axis == Columns:
		l.decide("%s: left out %s of text, %s", b.origin, counted(n, "column"), examples(b.remarks))
	case readsWords(b.kind) || len(b.levelled) == 0:
		l.warn("%s: left out %s of text, %s, whose values hardly repeat", b.origin, counted(n, "column"), examples(b.remarks))
	case len(b.levelled) < n:
		l.warn("%s: left out %s of text, %s; to score against one use --labels, and to cluster on %s use --kind %q",
			b.origin, counted(n, "column"), examples(b.remarks), examples(b.levelled), b.name+"="+mixed)
	default:
		l.warn("%s: left out %s of text, %s; to score against one use --labels, and to cluster on them use --kind %q",
			b.origin, counted(n, "column"), examples(b.remarks), b.name+"="+mixed)
	}
}

// annotations returns the given columns, with the ranks that their roles give them.
func (s *sheet) annotations(roles []role, columns []int, only bool) (all []*annotation) {
	for _, j := range columns {
		a := s.annotation(j, only)
		if a == nil {
			continue
		}
		a.rank = max(a.rank, map[role]rank{askedLabels: requested, namedLabels: named}[roles[j]])
		if s.id != absent {
			a.IDs = s.cells(s.id)
		}
		all = append(all, a)
	}
	return all
}

// addLabelTable adds a table that has no features.
func (l *loader) addLabelTable(s *sheet, roles []role, columns []int) error {
	annotations := s.annotations(roles, columns, len(s.others()) == 1)
	likely := filter(annotations, func(a *annotation) bool { return a.rank > unlikely })
	switch {
	case len(s.facts) > 0:
		// The other columns of a sample sheet are the labels only by their names.
		annotations = filter(annotations, func(a *annotation) bool { return a.rank > plausible })
	case len(likely) == 1:
		likely[0].rank = max(likely[0].rank, named)
	case len(likely) == 0 && s.Sheet == "":
		if !slices.ContainsFunc(columns, func(j int) bool { return roles[j] == remark && s.hasLevels(j, categorical) }) {
			return fault.Input.Errorf("%s has no column of numbers: check its separator and decimal mark (%v), or leave the file out", s.origin, decimalOption)
		}
		return fault.Input.Errorf("%s has no column of numbers: check its separator and decimal mark (%v), leave the file out, or cluster on its words with %v",
			s.origin, decimalOption, kindOfOption.Is(s.name+"="+categorical))
	}
	l.annotations = append(l.annotations, annotations...)
	l.decide("%s has no features, so it is not a view", s.origin)
	return nil
}
