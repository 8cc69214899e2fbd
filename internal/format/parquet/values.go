package parquet

import (
	"errors"
	"io"
	"iter"

	"github.com/parquet-go/parquet-go"

	"github.com/facetclust/facet/internal/format"
)

// eachRow calls visit with a leaf's values in each row: one, or those of a list. A list
// that is null or empty has none. The values are valid until visit returns.
func eachRow(leaf *parquet.Column, rows int, visit func(row int, values []parquet.Value) error) error {
	var held []parquet.Value
	row := -1
	flush := func() error {
		if row < 0 || len(held) == 0 {
			return nil
		}
		values := held
		if held = held[:0]; leaf.MaxRepetitionLevel() > 0 && len(values) == 1 && values[0].IsNull() {
			values = nil
		}
		return visit(row, values)
	}
	for batch, err := range batches(leaf) {
		if err != nil {
			return err
		}
		for _, value := range batch {
			if value.RepetitionLevel() == 0 {
				if err := flush(); err != nil {
					return err
				}
				row++
			}
			if row == rows {
				return wrongLength(rows)
			}
			if held = append(held, value); len(held) > format.MaxFeatures {
				return errLongList
			}
		}
		// The row may go on in the next page, which takes this one's memory.
		for i := max(0, len(held)-len(batch)); i < len(held); i++ {
			held[i] = held[i].Clone()
		}
	}
	if row != rows-1 {
		return wrongLength(rows)
	}
	return flush()
}

func wrongLength(rows int) error {
	return format.Damaged("it does not have the %d rows that the file promises", rows)
}

// batches yields the values of a leaf, some at a time. They are valid until the next.
func batches(leaf *parquet.Column) iter.Seq2[[]parquet.Value, error] {
	return func(yield func([]parquet.Value, error) bool) {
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
				if n, err = reader.ReadValues(batch); !yield(batch[:n], nil) {
					return
				}
			}
			if !errors.Is(err, io.EOF) {
				yield(nil, format.Damaged("%w", err))
				return
			}
			parquet.Release(page)
		}
	}
}
