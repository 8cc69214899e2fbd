package arrange

import (
	"slices"

	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// CopyTransposed is for a matrix that lies in a file, where its columns are slow to read.
// Its values, row after row, become the columns of a matrix of the given size.
func CopyTransposed(m matrix.Source, rows, cols int) matrix.Dense {
	_, width := m.Dims()
	t, row, next := matrix.New(rows, cols), make([]float32, width), 0
	var unread []float32
	_ = packed.FromColumns(t.Data, []int{rows, cols}, func(dst []float32) error { // Copying cannot fail.
		for len(dst) > 0 {
			if len(unread) == 0 {
				m.CopyRow(row, next)
				unread, next = row, next+1
			}
			copied := copy(dst, unread)
			dst, unread = dst[copied:], unread[copied:]
		}
		return nil
	})
	return t
}

// TransposeDense overwrites m. It follows each cycle of the permutation, at a bit of memory an element.
func TransposeDense(m matrix.Dense) matrix.Dense {
	moved := make([]uint64, len(m.Data)/64+1)
	for start := range m.Data {
		carried := m.Data[start]
		for at := start; moved[at/64]&(1<<(at%64)) == 0; {
			moved[at/64] |= 1 << (at % 64)
			at = at%m.Cols*m.Rows + at/m.Cols
			m.Data[at], carried = carried, m.Data[at]
		}
	}
	return matrix.Dense{Rows: m.Cols, Cols: m.Rows, Data: m.Data}
}

// TransposeSparse returns a transposed copy of m.
func TransposeSparse(m matrix.Sparse) matrix.Sparse {
	t := matrix.Sparse{
		Rows: m.Cols, Cols: m.Rows, Starts: make([]int, m.Cols+1),
		Columns: make([]int32, len(m.Columns)), Values: make([]float32, len(m.Values)),
	}
	for _, j := range m.Columns[:m.Starts[m.Rows]] {
		t.Starts[j+1]++
	}
	for j := range m.Cols {
		t.Starts[j+1] += t.Starts[j]
	}
	next := slices.Clone(t.Starts)
	for i := range m.Rows {
		for p := m.Starts[i]; p < m.Starts[i+1]; p++ {
			j := m.Columns[p]
			t.Columns[next[j]], t.Values[next[j]] = int32(i), m.Values[p]
			next[j]++
		}
	}
	return t
}
