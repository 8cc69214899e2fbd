// Package arrange picks, turns and stacks the matrices of views.
package arrange

import (
	"slices"
	"sync"

	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// A view may be most of the program's memory, so a dense one is rearranged in
// place or as its rows are read, and never held twice.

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

// KeepColumns overwrites m with the given columns, which must ascend.
func KeepColumns(m matrix.Dense, columns []int) matrix.Dense {
	if len(columns) == m.Cols {
		return m
	}
	kept := m.Data[:0]
	for i := range m.Rows {
		row := m.Row(i)
		for _, j := range columns {
			kept = append(kept, row[j])
		}
	}
	return matrix.Dense{Rows: m.Rows, Cols: len(columns), Data: kept}
}

// Absent, in a list of rows or of views, stands for one that is not there.
const Absent = -1

// pickedRows has the source's rows in another order. An Absent row is zeros.
type pickedRows struct {
	source matrix.Source
	rows   []int
}

// PickRows returns the given rows of m. An Absent row is zeros.
func PickRows(m matrix.Source, rows []int) matrix.Source {
	if n, _ := m.Dims(); isIdentity(rows, n) {
		return m
	}
	return pickedRows{m, rows}
}

func (m pickedRows) Dims() (rows, cols int) {
	_, cols = m.source.Dims()
	return len(m.rows), cols
}

func (m pickedRows) CopyRow(dst []float32, i int) {
	if m.rows[i] == Absent {
		clear(dst)
		return
	}
	m.source.CopyRow(dst, m.rows[i])
}

// pickedColumns has some of the source's columns, in any order.
type pickedColumns struct {
	source  matrix.Source
	columns []int
	buffers *sync.Pool
}

// PickColumns returns the given columns of m.
func PickColumns(m matrix.Source, columns []int) matrix.Source {
	_, cols := m.Dims()
	if isIdentity(columns, cols) {
		return m
	}
	return pickedColumns{m, columns, &sync.Pool{New: func() any { return new(make([]float32, cols)) }}}
}

func (m pickedColumns) Dims() (rows, cols int) {
	rows, _ = m.source.Dims()
	return rows, len(m.columns)
}

func (m pickedColumns) CopyRow(dst []float32, i int) {
	whole := m.buffers.Get().(*[]float32)
	defer m.buffers.Put(whole)
	m.source.CopyRow(*whole, i)
	for j, from := range m.columns {
		dst[j] = (*whole)[from]
	}
}

func isIdentity(order []int, n int) bool {
	for i, from := range order {
		if i != from {
			return false
		}
	}
	return len(order) == n
}

// Stacked is matrices of one width, one below the other.
type Stacked []matrix.Source

func (m Stacked) Dims() (rows, cols int) {
	for _, part := range m {
		r, c := part.Dims()
		rows, cols = rows+r, c
	}
	return rows, cols
}

func (m Stacked) CopyRow(dst []float32, i int) {
	for _, part := range m {
		rows, _ := part.Dims()
		if i < rows {
			part.CopyRow(dst, i)
			return
		}
		i -= rows
	}
}

// Filled is a matrix whose NaN cells read as their column's fill.
type Filled struct {
	matrix.Source
	Fill []float32
}

func (m Filled) CopyRow(dst []float32, i int) {
	m.Source.CopyRow(dst, i)
	for j, x := range dst {
		if isNaN(x) {
			dst[j] = m.Fill[j]
		}
	}
}
