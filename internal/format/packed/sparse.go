package packed

import (
	"iter"
	"slices"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/matrix"
)

// Compressed makes a matrix from compressed sparse rows or columns: line i has
// the entries from starts[i] up to starts[i+1] of indices and values. Entries
// after the last line are spare room, which MATLAB saves too.
func Compressed(budget *format.Budget, shape []int, layout Layout, starts, indices []int, values []float32) (matrix.Sparse, error) {
	if err := checkSparseShape(shape); err != nil {
		return matrix.Sparse{}, err
	}
	lines := shape[0]
	if layout == ColumnMajor {
		lines = shape[1]
	}
	if err := checkOffsets(starts, lines, min(len(indices), len(values))); err != nil {
		return matrix.Sparse{}, err
	}
	return gather(budget, shape, values[:starts[lines]], func(yield func(row, col int) bool) {
		for line := range lines {
			for _, index := range indices[starts[line]:starts[line+1]] {
				row, col := line, index
				if layout == ColumnMajor {
					row, col = col, row
				}
				if !yield(row, col) {
					return
				}
			}
		}
	})
}

// Rows checks compressed sparse rows, and makes a matrix of them without a copy.
func Rows(rows, cols int, starts []int, columns []int32, values []float32) (matrix.Sparse, error) {
	if err := checkOffsets(starts, rows, min(len(columns), len(values))); err != nil {
		return matrix.Sparse{}, err
	}
	columns, values = columns[:starts[rows]], values[:starts[rows]]
	for _, column := range columns {
		if column < 0 || int(column) >= cols {
			return matrix.Sparse{}, format.Damaged("the sparse matrix has an entry in column %d of %d", int(column)+1, cols)
		}
	}
	return matrix.Sparse{Rows: rows, Cols: cols, Starts: starts, Columns: columns, Values: values}, nil
}

// checkOffsets checks that starts cuts the first of some entries into the given number of lines.
func checkOffsets(starts []int, lines, entries int) error {
	if len(starts) != lines+1 || starts[0] != 0 || !slices.IsSorted(starts) || starts[lines] > entries {
		return format.Damaged("the sparse matrix's offsets do not fit its size and its entries")
	}
	return nil
}

// Coordinates makes a matrix from the row, the column and the value of each entry.
func Coordinates[T int | int32](budget *format.Budget, shape []int, rows, cols []T, values []float32) (matrix.Sparse, error) {
	if err := checkSparseShape(shape); err != nil {
		return matrix.Sparse{}, err
	}
	if len(rows) != len(values) || len(cols) != len(values) {
		return matrix.Sparse{}, format.Damaged("the sparse matrix has %d values, %d row numbers and %d column numbers",
			len(values), len(rows), len(cols))
	}
	return gather(budget, shape, values, func(yield func(row, col int) bool) {
		for i, row := range rows {
			if !yield(int(row), int(cols[i])) {
				return
			}
		}
	})
}

func checkSparseShape(shape []int) error {
	if len(shape) != 2 {
		return format.Damaged("a sparse matrix has 2 dimensions, not %d", len(shape))
	}
	_, _, err := Flatten(shape)
	return err
}

// gather sorts values into rows by counting. places yields the place of each value in turn.
func gather(budget *format.Budget, shape []int, values []float32, places iter.Seq2[int, int]) (matrix.Sparse, error) {
	rows, cols := shape[0], shape[1]
	if _, err := budget.Reserve(8, rows+len(values)); err != nil {
		return matrix.Sparse{}, err
	}
	// Shifted by one place, starts serves as each row's cursor, and ends up in its final form.
	starts := make([]int, rows+2)
	for row, col := range places {
		if row < 0 || row >= rows || col < 0 || col >= cols {
			return matrix.Sparse{}, format.Damaged("an entry at row %d, column %d lies outside the %d×%d sparse matrix",
				row+1, col+1, rows, cols)
		}
		starts[row+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	m := matrix.Sparse{
		Rows: rows, Cols: cols, Starts: starts[:rows+1],
		Columns: make([]int32, len(values)), Values: make([]float32, len(values)),
	}
	for row, col := range places {
		at := starts[row+1]
		m.Columns[at], m.Values[at] = int32(col), values[0]
		starts[row+1]++
		values = values[1:]
	}
	return m, nil
}
