package load

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
)

// lastColumn names the last column of any table.
const lastColumn = "last"

// sheet is a table whose columns are being sorted into ids, labels and features.
type sheet struct {
	format.Table
	file
	name, origin string
	// id is the column of ids, and index one that only numbers the rows beside it. Either may be absent.
	id, index int
	dropped   map[int]bool
}

// tableOptions tells a reader which cells must be kept as typed.
func (l *loader) tableOptions(path string) format.TableOptions {
	options := l.table
	key := l.labels.keyIn(path)
	options.Verbatim = func(position int, name string) bool {
		given := func(k string) bool { return k != "" && (k == name || k == strconv.Itoa(position+1)) }
		return given(l.IDColumn) || given(key) || format.HeadingOf(name) != format.Unknown ||
			means(name, labelName) || l.table.Verbatim != nil && l.table.Verbatim(position, name)
	}
	// A table with samples in columns has its labels in a row. A number could be the start of any row.
	rows := append([]string{"label", "labels", "class", "Label", "Labels", "Class", key}, l.Drop...)
	options.TextRows = filter(rows, func(name string) bool { return letters(name) != "" && name != lastColumn })
	return options
}

// column finds a column by its name, as "last", or by its position from 1.
func (s *sheet) column(key string) (int, error) {
	if key == "" {
		return absent, nil
	}
	byName := func(c format.Column) bool { return c.Name == key }
	if j := slices.IndexFunc(s.Columns, byName); j >= 0 {
		if other := slices.IndexFunc(s.Columns[j+1:], byName); other >= 0 {
			return absent, fmt.Errorf("%s: columns %d and %d are both called %q: rename one, or say %q for the last column",
				s.origin, j+1, j+other+2, key, lastColumn)
		}
		return j, nil
	}
	if key == lastColumn {
		return len(s.Columns) - 1, nil
	}
	if position, err := strconv.Atoi(key); err == nil && position >= 1 && position <= len(s.Columns) {
		return position - 1, nil
	}
	return absent, nil
}

// title names column j in a message.
func (s *sheet) title(j int) string {
	if name := s.Columns[j].Name; name != "" && !isInteger(name) {
		return strconv.Quote(name)
	}
	return strconv.Itoa(j + 1)
}

// key names column j as a flag would.
func (s *sheet) key(j int) string {
	if name := s.Columns[j].Name; name != "" {
		return name
	}
	return strconv.Itoa(j + 1)
}

// cells returns column j as text, or nil if it is neither text nor numeric.
func (s *sheet) cells(j int) []string {
	c := s.Columns[j]
	if c.Text != nil || c.Number < 0 {
		return c.Text
	}
	cells := make([]string, s.Numbers.Rows)
	for i := range cells {
		cells[i] = className(s.Numbers.Row(i)[c.Number])
	}
	return cells
}

// dropColumns applies --drop.
func (l *loader) dropColumns(s *sheet) error {
	s.dropped = make(map[int]bool)
	for _, given := range l.Drop {
		j, err := s.column(strings.TrimPrefix(given, s.name+":"))
		if err != nil {
			return err
		}
		if j != absent {
			s.dropped[j], l.used[option{"--drop", given}] = true, true
			l.decide("%s: dropped column %s", s.origin, s.title(j))
		}
	}
	return nil
}

// addTable makes a block of a table's features, and annotations of its other columns.
func (l *loader) addTable(s *sheet) error {
	label, err := s.column(l.labels.keyIn(s.path))
	if err != nil {
		return err
	}
	b := &block{name: s.name, cell: s.Sheet, path: s.path, origin: s.origin}
	if s.id != absent {
		b.rowNames, b.corner = s.cells(s.id), s.Columns[s.id].Name
		b.numbered = l.IDColumn == "" && s.numbersRows()
	}
	rest := l.otherColumns(s, label)
	var features []int
	var annotations []*annotation
	for _, j := range rest {
		switch a := l.annotateColumn(s, j, j == label, len(rest) == 1); {
		case a != nil:
			a.IDs = b.rowNames
			annotations = append(annotations, a)
		case s.Columns[j].Number >= 0:
			features = append(features, j)
			if name := s.Columns[j].Name; len(name) > 1 && means(name, labelName) && len(l.Expect) == 0 {
				b.warnings = append(b.warnings, fmt.Sprintf("%s: column %q holds fractions, so it is a feature; if it is the labels, use --labels %[2]q", s.origin, name))
			}
		case b.problem == nil:
			b.problem = s.notANumber(j)
		}
	}
	if len(features) == 0 && b.problem == nil {
		return l.addLabelTable(s, annotations)
	}

	l.annotations = append(l.annotations, l.annotateRows(s, b, features)...)
	l.reportColumns(s, b, annotations)
	if j := s.laterKeys(features); j != absent && l.IDColumn == "" && len(l.Expect) == 0 {
		b.warnings = append(b.warnings, s.mayHoldIDs(j))
	}
	if s.HasHeader {
		b.columnNames = collect(features, func(j int) string { return s.Columns[j].Name })
	}
	b.values = arrange.KeepColumns(s.Numbers, collect(features, func(j int) int { return s.Columns[j].Number }))
	l.annotations, l.blocks = append(l.annotations, annotations...), append(l.blocks, b)
	return nil
}

// otherColumns returns the columns, besides the ids, that may be features or labels.
func (l *loader) otherColumns(s *sheet, label int) []int {
	rest := positions(len(s.Columns), func(j int) bool { return j != s.id && j != s.index && !s.dropped[j] })
	if len(rest) == 1 {
		return rest
	}
	suitsModel := slices.ContainsFunc(rest, func(j int) bool { return l.expectsFeature(s.Columns[j].Name) })
	return filter(rest, func(j int) bool {
		switch c := s.Columns[j]; {
		case j == label || l.expectsFeature(c.Name) || l.namedAsLabels(c.Name):
			return true
		case suitsModel && c.Number < 0:
			l.decide("%s: left out column %s, which the model does not use", s.origin, s.title(j))
		case l.IDColumn != none && s.isBookkeeping(j):
			l.decide("%s: column %s holds ids or row numbers, so it is not a feature", s.origin, s.title(j))
		default:
			return true
		}
		return false
	})
}

// reportColumns ties the annotations of a table to its block, and says why they are not features.
func (l *loader) reportColumns(s *sheet, b *block, annotations []*annotation) {
	var text []string
	for _, a := range annotations {
		a.owner, a.axis = b, Rows
		switch {
		case a.rank <= plausible:
			// Beside features, text is as likely to be a batch or a sex as the class.
			a.rank, text = unlikely, append(text, a.name)
		case l.Labels != "" && a.rank < requested:
			l.decide("%s: column %q looks like labels, so it is not a feature", s.origin, a.name)
		}
	}
	if text != nil {
		b.warnings = append(b.warnings, fmt.Sprintf(
			"%s: left out %s of text, %s; to score against one use --labels, and to cluster on one code it as numbers",
			s.origin, counted(len(text), "column"), examples(text)))
	}
}

// numberLike matches text that was probably meant as a number, such as 5%, <0.1 or $1,200.
var numberLike = regexp.MustCompile(`^[-−+(<>~=\p{Sc}\s]*[.,]?\d`)

func isPlainText(c format.Column) bool {
	return isWords(c) && !numberLike.MatchString(c.NonNumber.Value)
}

// annotateColumn returns column j as an annotation, or nil if it is meant to
// be a feature. only says that the table has no other column but ids.
func (l *loader) annotateColumn(s *sheet, j int, isLabels, only bool) *annotation {
	c := s.Columns[j]
	if !isLabels && l.expectsFeature(c.Name) {
		return nil
	}
	hinted := l.namedAsLabels(c.Name) || only && (means(s.name, labelName) || !s.HasHeader)
	// Whatever its values, this column is no feature.
	certain := isLabels || only && sameFile(s.path, l.labels.path)
	other := isPlainText(c)
	if !hinted && !certain && !other {
		return nil
	}
	a := s.annotation(j, only)
	switch {
	case a == nil:
	case isLabels:
		a.rank = requested
	case certain || hinted && a.couldBeClasses():
		a.rank = named
	case !other:
		return nil
	}
	return a
}

func (l *loader) namedAsLabels(name string) bool {
	// The x or 0 that R and pandas write above a list of labels says nothing of a feature x or 0.
	return means(name, labelName) ||
		l.labels.file != nil && len(letters(name)) > 1 && name == l.labels.file.name
}

// annotation returns column j, ranked by its name and values, or nil if its cells were not kept.
func (s *sheet) annotation(j int, only bool) *annotation {
	cells := s.cells(j)
	if cells == nil {
		return nil
	}
	c := s.Columns[j]
	a := &annotation{Labels: Labels{Classes: textClasses(cells)}, name: s.key(j), path: s.path, isText: isWords(c)}
	for i, class := range a.Classes {
		// NumPy writes the class 1 as 1.000e+00, and a spreadsheet as 1,00.
		if c.Number >= 0 && strings.ContainsAny(class, ".,") {
			if number := className(s.Numbers.Row(i)[c.Number]); isInteger(number) {
				a.Classes[i] = number
			}
		}
	}
	if only {
		a.name = c.Name
	}
	return a.ranked("")
}

func (s *sheet) notANumber(j int) error {
	cell := s.Columns[j].NonNumber
	way := fmt.Sprintf("correct it, write NA if it is missing, or leave the column out with --drop %s", strconv.Quote(s.key(j)))
	if j == 0 {
		way += "; if the column holds ids, use --id-column 1"
	}
	return fmt.Errorf("%s: %s, column %s: %q is not a number: %s", s.origin, cell.Place, s.title(j), cell.Value, way)
}

// addLabelTable adds a table that has no features.
func (l *loader) addLabelTable(s *sheet, annotations []*annotation) error {
	likely := filter(annotations, func(a *annotation) bool { return a.rank > unlikely })
	switch {
	case len(likely) == 1:
		likely[0].rank = max(likely[0].rank, named)
	case len(likely) == 0 && s.Sheet == "":
		return fmt.Errorf("%s has no column of numbers: check its separator and decimal mark (--decimal), or leave the file out", s.origin)
	}
	l.annotations = append(l.annotations, annotations...)
	l.decide("%s has no features, so it is not a view", s.origin)
	return nil
}

// annotateRows returns the rows that the reader set aside, which label the
// samples if those are columns.
func (l *loader) annotateRows(s *sheet, b *block, features []int) []*annotation {
	var annotations []*annotation
	for _, row := range s.TextRows {
		if l.dropsVariable(row[0]) {
			l.decide("%s: dropped row %q", s.origin, row[0])
			continue
		}
		a := &annotation{name: row[0], path: s.path, rank: named, isText: true, owner: b, axis: Columns}
		a.Classes = textClasses(pick(row, features))
		if s.HasHeader {
			a.IDs = collect(features, func(j int) string { return s.Columns[j].Name })
		}
		if row[0] == l.labels.keyIn(s.path) {
			a.rank = requested
		}
		l.decide("%s: row %q is labels, not data", s.origin, row[0])
		annotations = append(annotations, a)
	}
	return annotations
}
