package parquet

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// outline is what a first pass over the parts learns of their table.
type outline struct {
	rows int
	// first is the first part that has rows. Its order of the columns holds, after the levels of its index.
	first   *part
	columns []*column
}

// column is a column of the table, through all parts.
type column struct {
	name string
	// occurrence counts the earlier columns of the same name.
	occurrence int
	shape      shape
	// numeric says that the values are stored as numbers, as durations are too.
	numeric, fractional bool
	// skipped says that the column is not read.
	skipped bool
	// length is that of the vectors, and misfit the error for the first with another.
	length int
	misfit error

	// number is the column's place in the table's matrix, or -1, and text holds its cells if they are kept.
	number int
	text   []string
}

func survey(parts []*part, skip func(name string) bool) (*outline, error) {
	o := new(outline)
	for _, p := range parts {
		if err := p.open(func(file *parquet.File) error { return o.add(p, file, skip) }); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (o *outline) add(p *part, file *parquet.File, skip func(name string) bool) error {
	p.firstRow, p.rows, p.index = o.rows, int(file.NumRows()), pandasIndex(file)
	switch {
	case p.rows == 0:
		return nil
	case p.rows < 0:
		return format.Damaged("it claims %d rows", p.rows)
	case p.rows > format.MaxSamples-o.rows:
		return fault.Limit.Errorf("the table is past the limit of %d rows; save a subset", format.MaxSamples)
	case o.first == nil:
		o.start(p, columnNames(file))
	}
	o.rows += p.rows
	fields, err := o.fieldsOf(file)
	if err != nil {
		return err
	}
	for j, c := range o.columns {
		c.skipped = c.skipped || fields[j].shape == vectors && skip(c.name)
		if err := c.add(fields[j], p); err != nil {
			return inColumn(c.name, err)
		}
	}
	return nil
}

func (o *outline) start(p *part, names []string) {
	o.first = p
	seen := make(map[string]int)
	for _, name := range names {
		o.columns = append(o.columns, &column{name: name, occurrence: seen[name], shape: nulls})
		seen[name]++
	}
	slices.SortStableFunc(o.columns, func(a, b *column) int { return o.level(a) - o.level(b) })
}

// level returns a column's place in the index, or the number of levels if it is none of them.
func (o *outline) level(c *column) int {
	if at := slices.Index(o.first.index.columns, c.name); at >= 0 {
		return at
	}
	return len(o.first.index.columns)
}

// fieldsOf returns a part's field for each of the table's columns, which it may have in another order.
func (o *outline) fieldsOf(file *parquet.File) ([]field, error) {
	stored, durations := make(map[string][]*parquet.Column), arrowDurations(file)
	for _, c := range file.Root().Columns() {
		stored[c.Name()] = append(stored[c.Name()], c)
	}
	fields := make([]field, len(o.columns))
	for j, c := range o.columns {
		if len(stored[c.name]) <= c.occurrence || len(file.Root().Columns()) != len(fields) {
			return nil, fault.Input.Errorf("its columns are not those of %s, so the two are not parts of one table; "+
				"if they are views, name each file", o.first.path)
		}
		fields[j] = newField(stored[c.name][c.occurrence], durations[c.name])
	}
	return fields, nil
}

// add takes note of what one part has in the column.
func (c *column) add(f field, p *part) error {
	switch {
	case f.shape == nulls:
		return nil
	case c.shape != nulls && c.shape != f.shape:
		return fault.Input.Errorf("it holds %s here, and %s in an earlier part; save the parts with the same types", f.shape, c.shape)
	}
	c.numeric = f.number != nil && (c.numeric || c.shape == nulls)
	c.shape, c.fractional = f.shape, c.fractional || f.fractional
	if c.shape != vectors || c.skipped || c.misfit != nil {
		return nil //nolint:nilerr // A misfit spoils only its own column.
	}
	return f.eachLength(p.rows, func(row, length int) {
		if c.length == 0 {
			c.length = length
		} else if length != 0 && length != c.length && c.misfit == nil {
			c.misfit = fault.Input.Errorf("column %q: the list in %s has %d values where the first has %d; make them all as long",
				c.name, rowPlace(p.firstRow+row), length, c.length)
		}
	})
}

func rowPlace(row int) string { return fmt.Sprint("row ", row+1) }
