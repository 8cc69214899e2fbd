// Package parquet reads Parquet files, with the index that pandas stores in them.
package parquet

import (
	"os"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
	"github.com/facetclust/facet/internal/matrix"
)

// Read returns the one table of a Parquet file. The index of pandas comes
// first, and a column of lists, such as embeddings, becomes a column an
// element. The file states its names and types, so options.Header and
// options.Decimal do not apply.
func Read(path string, options format.TableOptions) ([]format.Table, error) {
	return format.ReadTables(path, func(file *os.File) ([]format.Table, error) {
		table, err := read(file, options)
		return []format.Table{table}, err
	})
}

func read(osFile *os.File, options format.TableOptions) (table format.Table, err error) {
	// The library indexes by what the file says, and panics on some damaged ones.
	defer func() {
		if cause := recover(); cause != nil {
			err = format.Damaged("%v", cause)
		}
	}()
	info, err := osFile.Stat()
	if err != nil {
		return table, err
	}
	file, err := parquet.OpenFile(osFile, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return table, format.Damaged("%w", err)
	}
	rows := int(file.NumRows())
	if rows == 0 || len(file.Root().Columns()) == 0 {
		return table, grid.ErrEmpty
	}
	index := pandasIndex(file)
	fields, err := findFields(file, index.columns)
	if err != nil {
		return table, err
	}
	width := 0
	if index.counter != nil {
		width++
	}
	for _, field := range fields {
		if field.number != nil {
			width += field.length
		}
	}
	if err := format.CheckMatrix(rows, width); err != nil {
		return table, err
	}
	b := builder{options: options, budget: format.NewBudget()}
	if _, err := b.budget.Reserve(4, rows, width); err != nil {
		return table, err
	}
	b.Table = format.Table{HasHeader: true, HasIndex: index.exists(), Numbers: matrix.New(rows, width)}
	if index.counter != nil {
		b.addCounter(index.counter)
	}
	for _, field := range fields {
		if err := b.addField(field); err != nil {
			return table, err
		}
	}
	b.setRowsAside()
	return b.Table, nil
}

// builder fills a table a column at a time.
type builder struct {
	format.Table
	options format.TableOptions
	budget  *format.Budget
	// filled counts the columns of Numbers that are taken.
	filled int
}

// addCounter adds, as the first column, an index that is stored as its start and step.
func (b *builder) addCounter(counter *rangeIndex) {
	text := make([]string, b.Numbers.Rows)
	for i := range text {
		id := counter.Start + int64(i)*counter.Step
		text[i], b.Numbers.Row(i)[0] = strconv.FormatInt(id, 10), float32(id)
	}
	b.Columns, b.filled = []format.Column{{Name: counter.Name, Text: text}}, 1
}

func (b *builder) addField(f field) error {
	column := format.Column{Name: f.name, Number: -1}
	position := len(b.Columns)
	afterRowNumbers := position == 1 && b.HasIndex && b.Columns[0].Number >= 0
	isID := position == 0 && b.HasIndex || (position == 0 || afterRowNumbers) && !f.fractional
	isAsked := b.options.Verbatim != nil && b.options.Verbatim(position, f.name)
	if !f.isList && (f.number == nil || isID || isAsked) {
		const stringSize = 32 // a string's header and a few letters
		rows, err := b.budget.Reserve(stringSize, b.Numbers.Rows)
		if err != nil {
			return err
		}
		column.Text = make([]string, rows)
	}
	err := f.each(b.Numbers.Rows, func(row, element int, value parquet.Value) {
		if f.number != nil {
			b.Numbers.Row(row)[b.filled+element] = f.float32(value)
		}
		if column.Text != nil && !value.IsNull() {
			column.Text[row] = f.text(value)
		}
	})
	if err != nil {
		return err
	}
	if f.number == nil {
		row := max(0, slices.IndexFunc(column.Text, func(cell string) bool { return !format.IsMissing(cell) }))
		column.NonNumber = &format.Cell{Row: row, Place: "row " + strconv.Itoa(row+1), Value: column.Text[row]}
		b.Columns = append(b.Columns, column)
		return nil
	}
	for element := range f.length {
		if f.isList {
			column.Name = f.name + "[" + strconv.Itoa(element) + "]"
		}
		column.Number = b.filled
		b.Columns, b.filled = append(b.Columns, column), b.filled+1
	}
	return nil
}

// setRowsAside moves the rows that the options name from the data to TextRows.
func (b *builder) setRowsAside() {
	for _, name := range b.options.TextRows {
		i := slices.Index(b.Columns[0].Text, name)
		if i < 0 {
			continue
		}
		cells := make([]string, len(b.Columns))
		for j := range b.Columns {
			if column := &b.Columns[j]; column.Text != nil {
				cells[j] = column.Text[i]
				column.Text = slices.Delete(column.Text, i, i+1)
			} else {
				cells[j] = strconv.FormatFloat(float64(b.Numbers.Row(i)[column.Number]), 'f', -1, 32)
			}
		}
		m := &b.Numbers
		m.Rows, m.Data = m.Rows-1, slices.Delete(m.Data, i*m.Cols, (i+1)*m.Cols)
		b.TextRows = append(b.TextRows, cells)
	}
}
