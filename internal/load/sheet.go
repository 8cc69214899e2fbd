package load

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
	"github.com/facetclust/facet/internal/matrix"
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
	// facts holds the columns that are asked for as describing the samples, with the names that ask for them.
	facts map[int][]string
	// read reads the file again, and options are those that it was last read with.
	read    func(format.TableOptions) ([]format.Table, error)
	options format.TableOptions
}

// tableOptions tells a reader which cells must be kept as typed.
func (l *loader) tableOptions(path string) format.TableOptions {
	options := l.table
	key, categories, facts := l.labels.keyIn(path), l.categoriesOf(""), l.facts.namesIn(path)
	options.Verbatim = func(position int, name string) bool {
		given := func(k string) bool { return k != "" && (k == name || k == strconv.Itoa(position+1)) }
		return given(l.IDColumn) || categories[canonical(name)].Levels != nil || given(key) || format.HeadingOf(name) != format.Unknown ||
			slices.ContainsFunc(facts, given) || means(name, labelName) || l.table.Verbatim != nil && l.table.Verbatim(position, name)
	}
	// A table with samples in columns has its labels in a row. A number could be the start of any row.
	rows := slices.Concat([]string{"label", "labels", "class", "Label", "Labels", "Class", key}, l.Drop, facts)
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
			return absent, fault.Input.Errorf("%s: columns %d and %d are both called %q: rename one, or say %q for the last column",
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

// annotation returns column j, ranked by its name and values, or nil if its cells were not kept.
func (s *sheet) annotation(j int, only bool) *annotation {
	cells := s.cells(j)
	if cells == nil {
		return nil
	}
	c := s.Columns[j]
	a := &annotation{Labels: Labels{Classes: textClasses(cells, c.Literal)}, name: s.key(j), path: s.path, isText: isWords(c)}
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

// keepText reads the file again if that is needed to have these columns as typed. To save memory
// a reader keeps only the numbers of most columns, which lose leading zeros and long integers' digits.
func (s *sheet) keepText(columns ...int) error {
	lacking := filter(columns, func(j int) bool { return j != absent && s.Columns[j].Text == nil && s.Columns[j].Problem == nil })
	if len(lacking) == 0 {
		return nil
	}
	names, before := setOf(collect(lacking, func(j int) string { return s.Columns[j].Name })), s.options.Verbatim
	s.options.Verbatim = func(position int, name string) bool {
		return names[canonical(name)] && (name != "" || s.HasHeader || slices.Contains(lacking, position)) || before(position, name)
	}
	return s.reread()
}

func (s *sheet) reread() error {
	// The first reading may be most of the memory.
	s.Numbers = matrix.Dense{}
	tables, err := s.read(s.options)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(tables, func(t format.Table) bool { return t.Sheet == s.Sheet && len(t.Columns) == len(s.Columns) })
	if at < 0 {
		return fault.Input.Errorf("%s changed while it was being read; wait until it is complete", s.origin)
	}
	s.Table = tables[at]
	return nil
}

// number returns the cell in row i of the numeric column j.
func (s *sheet) number(i, j int) float32 { return s.Numbers.Row(i)[s.Columns[j].Number] }

// holdsIntegers reports whether column j is numeric and has no fraction. It may have gaps.
func (s *sheet) holdsIntegers(j int) bool {
	for i := 0; s.Columns[j].Number >= 0 && i < s.Numbers.Rows; i++ {
		if x := float64(s.number(i, j)); x != math.Trunc(x) && !math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
	}
	return s.Columns[j].Number >= 0
}

// others returns the columns, besides the ids, that have not been dropped.
func (s *sheet) others() []int {
	return positions(len(s.Columns), func(j int) bool { return j != s.id && j != s.index && !s.dropped[j] })
}

// unreadable returns the error for a column that should be numbers and is not.
func (s *sheet) unreadable(j int) error {
	c, drop := s.Columns[j], dropOption.Is(s.key(j))
	switch {
	case c.Problem != nil:
		return fault.Input.Errorf("%s: %w; or leave the column out with %v", s.origin, c.Problem, drop)
	case c.NonNumber == nil:
		return fault.Input.Errorf("%s: column %s holds %s, not numbers: correct it, or leave it out with %v", s.origin, s.title(j), c.Unusable, drop)
	}
	cell := c.NonNumber
	isNumber := grid.IsNumber([]byte(cell.Value))
	if c.Literal && isNumber {
		return fault.Input.Errorf("%s: column %s is stored as text: save it as numbers, or leave it out with %v", s.origin, s.title(j), drop)
	}
	err := fault.Input.Errorf("%s: %s, column %s: %q is not a number: correct it, or leave the column out with %v",
		s.origin, cell.Place, s.title(j), cell.Value, drop)
	switch {
	case isNumber:
		return fault.Input.Errorf("%w; it does not suit the decimal mark of the other numbers, which %v sets", err, decimalOption)
	case c.Literal:
		// A column that is stored as text stays so without its words.
		return err
	case c.Text == nil && !numberLike.MatchString(cell.Value):
		return adviseMarks(err, []string{cell.Value})
	}
	return adviseMarks(err, s.blend(j).words)
}
