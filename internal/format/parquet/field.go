package parquet

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/facetclust/facet/internal/format"
)

// field is a column of the file: a value a row, or a list of numbers a row.
type field struct {
	name string
	leaf *parquet.Column
	decoder
	isList bool
	// length is the number of values in a row.
	length int
}

// findFields returns the file's columns, those of the index first.
func findFields(file *parquet.File, index []string) ([]field, error) {
	var first, rest []field
	for _, column := range file.Root().Columns() {
		f, err := newField(column)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name(), err)
		}
		if !slices.Contains(index, f.name) {
			rest = append(rest, f)
			continue
		}
		if f.name == "__index_level_0__" { // what pandas calls an index without a name
			f.name = ""
		}
		first = append(first, f)
	}
	return append(first, rest...), nil
}

var errNested = errors.New("only plain values and lists of numbers are read; flatten the column or save the table without it")

func newField(column *parquet.Column) (field, error) {
	leaf := column
	for len(leaf.Columns()) == 1 {
		leaf = leaf.Columns()[0]
	}
	if !leaf.Leaf() {
		return field{}, errNested
	}
	f := field{name: column.Name(), leaf: leaf, decoder: newDecoder(leaf.Type()), length: 1}
	if f.isList = leaf.MaxRepetitionLevel() > 0; !f.isList {
		return f, nil
	}
	if leaf.MaxRepetitionLevel() > 1 || f.number == nil {
		return field{}, errNested
	}
	// The first list that is not null or empty sets the length.
	present := false
	for value, err := range values(leaf) {
		switch {
		case err != nil:
			return field{}, err
		case value.RepetitionLevel() > 0:
			if f.length++; f.length > format.MaxFeatures {
				return field{}, fmt.Errorf("its lists are past the limit of %d features; save a subset", format.MaxFeatures)
			}
		case present || f.length > 1:
			return f, nil
		default:
			present = !value.IsNull()
		}
	}
	return f, nil
}

// each calls visit for every element of every row. A null list is a list of nulls.
func (f field) each(rows int, visit func(row, element int, value parquet.Value)) error {
	row, length, null := -1, f.length, false
	endRow := func() error {
		for ; null && length < f.length; length++ {
			visit(row, length, parquet.NullValue())
		}
		if length != f.length {
			return fmt.Errorf("column %q: the list in row %d has %d values where the first has %d; make them all as long",
				f.name, row+1, length, f.length)
		}
		return nil
	}
	for value, err := range values(f.leaf) {
		if err != nil {
			return fmt.Errorf("column %q: %w", f.name, err)
		}
		if value.RepetitionLevel() == 0 {
			if err := endRow(); err != nil {
				return err
			}
			if row, length = row+1, 0; row == rows {
				break
			}
		}
		if length < f.length {
			visit(row, length, value)
		}
		null = length == 0 && value.IsNull()
		length++
	}
	if row != rows-1 {
		return format.Damaged("column %q does not have the %d rows that the file promises", f.name, rows)
	}
	return endRow()
}

// values yields the values of a column. One is valid until the next.
func values(leaf *parquet.Column) iter.Seq2[parquet.Value, error] {
	return func(yield func(parquet.Value, error) bool) {
		pages := leaf.Pages()
		defer pages.Close()
		batch := make([]parquet.Value, 256)
		for {
			page, err := pages.ReadPage()
			if errors.Is(err, io.EOF) {
				return
			}
			var reader parquet.ValueReader
			if err == nil {
				reader = page.Values()
			}
			for err == nil {
				var n int
				n, err = reader.ReadValues(batch)
				for _, value := range batch[:n] {
					if !yield(value, nil) {
						return
					}
				}
			}
			if !errors.Is(err, io.EOF) {
				yield(parquet.Value{}, format.Damaged("%w", err))
				return
			}
			parquet.Release(page)
		}
	}
}
