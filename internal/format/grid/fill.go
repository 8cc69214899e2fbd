package grid

import (
	"bytes"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// column gathers what one pass over the rows finds in a column.
type column struct {
	kinds            [kindsOfCell]int32
	keepText         bool
	nonNumbers       int32
	text             []string
	nonNumber, doubt *format.Cell
}

func (c *column) filled() (cells int32) {
	for _, count := range c.kinds[missing+1:] {
		cells += count
	}
	return cells
}

func (c *column) mostlyWords() bool { return 2*c.kinds[word] > c.filled() }

// mostlyText differs from mostlyWords in counting numbers that have the wrong decimal mark.
func (c *column) mostlyText() bool { return c.nonNumbers > 0 && 2*c.nonNumbers >= c.filled() }

// filler reads the rows of data into a matrix that has a column for every
// column of the table. The columns of text are squeezed out at the end.
type filler struct {
	source      Source
	layout      *layout
	options     format.TableOptions
	budget      *format.Budget
	parse       func(cell []byte, mark byte) (float32, kind, bool)
	mark        byte
	markIsFixed bool
	columns     []column
	values      []float32
	pass
}

// pass is what a filler forgets when it starts again.
type pass struct {
	rows int
	// blanks counts the rows kept although blank, and lastBlanks those since the last row of data.
	blanks, lastBlanks int
	// footer holds the rows that are left out if no row of data follows them.
	footer   []Row
	textRows [][]string
}

const (
	maxFooterRows = 20
	stringSize    = 32 // a string's header and a few letters
)

func newFiller(source Source, layout *layout, options format.TableOptions, budget *format.Budget) (*filler, error) {
	width := layout.width()
	// The margin is for the header and the ids, which are neither samples nor features.
	if err := format.CheckMatrix(source.MaxRows-1, width-1); err != nil {
		return nil, err
	}
	size, err := budget.Reserve(4, source.MaxRows, width)
	if err != nil {
		return nil, err
	}
	f := &filler{
		source: source, layout: layout, options: options, budget: budget, parse: parseCell, mark: '.',
		columns: make([]column, width), values: make([]float32, size),
	}
	if source.Locale == StoredPoint {
		f.parse = parseStored
	}
	if options.Decimal != 0 {
		f.mark, f.markIsFixed = options.Decimal, true
	}
	for j := range f.columns {
		if j < layout.idColumns || options.Verbatim != nil && options.Verbatim(j, layout.name(j)) {
			if err := f.keepText(&f.columns[j]); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

func (l *layout) name(j int) string {
	if l.names == nil {
		return ""
	}
	return string(l.names[j])
}

func (f *filler) keepText(c *column) error {
	size, err := f.budget.Reserve(stringSize, f.source.MaxRows)
	c.keepText = true
	if err == nil {
		c.text = make([]string, 0, size)
	}
	return err
}

// fillUntilSettled reads the rows until a pass has had the right decimal mark,
// and has kept the text of every column that turned out to be text. That takes
// three passes at most, since what proves a mark does not depend on the mark.
func (f *filler) fillUntilSettled(rows iter.Seq2[Row, error]) error {
	for settled := false; !settled; {
		if err := f.fill(rows); err != nil {
			return err
		}
		if mark := provenMark(f.columns); !f.markIsFixed && mark != 0 && mark != f.mark {
			f.mark = mark
			continue
		}
		settled = true
		for j := range f.columns {
			if c := &f.columns[j]; c.mostlyText() && !c.keepText {
				if err := f.keepText(c); err != nil {
					return err
				}
				settled = false
			}
		}
	}
	return nil
}

func (f *filler) fill(rows iter.Seq2[Row, error]) error {
	f.pass = pass{}
	for j, c := range f.columns {
		f.columns[j] = column{keepText: c.keepText, text: c.text[:0]}
	}
	for row, err := range rows {
		if err != nil {
			return err
		}
		if row.Number > f.layout.top {
			if err := f.take(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// take decides what a row below the header is.
func (f *filler) take(row Row) error {
	switch l := f.layout; {
	case row.blank():
		// Without ids, only its place matches a row with those of other tables,
		// and pandas writes a sample with no values as separators alone.
		if l.hasIDs || !l.fits(row) {
			return nil
		}
		f.blanks++
		f.lastBlanks++
		return f.add(row)
	case row.comment() && !l.fits(row):
		return nil
	case len(f.footer) < maxFooterRows && l.mayBeFooter(row):
		f.footer = append(f.footer, row.clone())
		return nil
	}
	for _, held := range f.footer {
		if err := f.add(held); err != nil {
			return err
		}
	}
	f.footer, f.lastBlanks = nil, 0
	return f.add(row)
}

// mayBeFooter reports whether row is a remark or a row of totals.
func (l *layout) mayBeFooter(row Row) bool {
	if l.width() == 1 {
		return false
	}
	start, _ := row.span()
	first := bytes.TrimSuffix(row.Cells[start], []byte(":"))
	for _, total := range [...]string{"total", "totals", "grand total"} {
		if start <= l.left && len(first) == len(total) && bytes.EqualFold(first, []byte(total)) {
			return true
		}
	}
	lone := row.lone()
	return bytes.ContainsRune(lone, ' ') && kindOf(lone) == word
}

var errGrew = fault.Input.Errorf("the file grew while it was being read; wait until it is complete")

// add appends a row of data.
func (f *filler) add(row Row) error {
	if !f.layout.fits(row) {
		return f.layout.misfit(row)
	}
	cells := f.layout.cells(row)
	if len(f.textRows) < f.source.TextRows || slices.ContainsFunc(f.options.TextRows, func(name string) bool { return name == string(cells[0]) }) {
		text, err := f.layout.text(row.Number, cells)
		f.textRows = append(f.textRows, text)
		return err
	}
	if f.rows == f.source.MaxRows {
		return errGrew
	}
	values := f.values[f.rows*len(cells):][:len(cells)]
	for j, cell := range cells {
		c := &f.columns[j]
		value, k, ok := f.parse(cell, f.mark)
		values[j] = value
		c.kinds[k]++
		if !ok {
			if c.nonNumbers++; c.nonNumber == nil {
				c.nonNumber = f.locate(row, cell)
			}
		} else if k >= doubtPoint && c.doubt == nil {
			c.doubt = f.locate(row, cell)
		}
		if c.keepText {
			if !utf8.Valid(cell) {
				return f.layout.notUTF8(row.Number, cell)
			}
			c.text = append(c.text, string(cell))
		}
	}
	f.rows++
	return nil
}

func (f *filler) locate(row Row, cell []byte) *format.Cell {
	return &format.Cell{Row: f.rows, Place: f.layout.place(row.Number), Value: string(cell)}
}

// text returns the cells of the row with the given number as strings.
func (l *layout) text(number int, cells [][]byte) ([]string, error) {
	text := make([]string, len(cells))
	for j, cell := range cells {
		if !utf8.Valid(cell) {
			return nil, l.notUTF8(number, cell)
		}
		text[j] = string(cell)
	}
	return text, nil
}

func (l *layout) notUTF8(number int, cell []byte) error {
	return fault.Input.Errorf(`%s: %s is not UTF-8 text; name the file's encoding, as in %v, or save it as UTF-8 ("CSV UTF-8" in Excel)`,
		l.place(number), excerpt(cell), encodingOption.Is("windows-1252"))
}
