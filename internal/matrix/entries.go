package matrix

import (
	"math"
	"slices"
)

// Entries lists the cells of one row that are not 0, by rising column. It reuses its memory from row to row.
type Entries struct {
	Columns []int32
	Values  []float32
	// The rest is working memory.
	unsorted []float32
	keys     []uint64
}

// Lister is a Source that may be able to list a row in less time than its width takes.
type Lister interface {
	// List does what Entries.Read does.
	List(dst *Entries, i int)
}

// Read lists row i. The result is the same however the source holds its values.
func (e *Entries) Read(source Source, i int) {
	if lister, ok := source.(Lister); ok {
		lister.List(e, i)
	} else {
		e.Scan(source, i)
	}
}

// Scan is Read by way of the whole row.
func (e *Entries) Scan(source Source, i int) {
	_, cols := source.Dims()
	values, columns := slices.Grow(e.Values[:0], cols)[:cols], slices.Grow(e.Columns[:0], cols)[:cols]
	source.CopyRow(values, i)
	kept := 0
	for j, x := range values {
		// Zeros fall at random, so this is written to need no branch.
		values[kept], columns[kept] = x, int32(j)
		if math.Float32bits(x)<<1 != 0 {
			kept++
		}
	}
	e.Values, e.Columns = values[:kept], columns[:kept]
}

// Gaps counts the entries that are NaN.
func (e *Entries) Gaps() (count int) {
	for _, x := range e.Values {
		if math.IsNaN(float64(x)) {
			count++
		}
	}
	return count
}

// Size returns about how many values' worth of memory the row takes.
func (e *Entries) Size() int { return 2 * cap(e.Values) }

// Clear leaves no entries.
func (e *Entries) Clear() { e.Columns, e.Values = e.Columns[:0], e.Values[:0] }

// List implements Lister.
func (m Sparse) List(dst *Entries, i int) {
	columns, values := m.Columns[m.Starts[i]:m.Starts[i+1]], m.Values[m.Starts[i]:m.Starts[i+1]]
	dst.Columns, dst.Values = append(dst.Columns[:0], columns...), append(dst.Values[:0], values...)
	last := int32(-1)
	for p, j := range columns {
		if j <= last || values[p] == 0 {
			dst.tidy()
			return
		}
		last = j
	}
}

// tidy sorts the entries, adds up those of one column in their order, and drops the zeros.
func (e *Entries) tidy() {
	// A key holds an entry's column above its place.
	e.keys, e.unsorted = e.keys[:0], append(e.unsorted[:0], e.Values...)
	for p, j := range e.Columns {
		e.keys = append(e.keys, uint64(j)<<32|uint64(p))
	}
	slices.Sort(e.keys)
	e.Clear()
	var sum float32
	for at, key := range e.keys {
		if sum += e.unsorted[uint32(key)]; at+1 < len(e.keys) && e.keys[at+1]>>32 == key>>32 {
			continue
		}
		if sum != 0 {
			e.Columns, e.Values = append(e.Columns, int32(key>>32)), append(e.Values, sum)
		}
		sum = 0
	}
}

func (p picked) List(dst *Entries, i int) { dst.Read(p.source, p.rows[i]) }

// Transposed returns a copy with rows and columns exchanged.
func (m Dense) Transposed() Dense {
	t := New(m.Cols, m.Rows)
	// A square at a time, so that neither side leaves the cache half read or half written.
	const side = 32
	for left := 0; left < m.Cols; left += side {
		for top := 0; top < m.Rows; top += side {
			for i := top; i < min(top+side, m.Rows); i++ {
				for j, x := range m.Row(i)[left:min(left+side, m.Cols)] {
					t.Data[(left+j)*t.Cols+i] = x
				}
			}
		}
	}
	return t
}

// Left returns a copy of the first columns, or of all if there are fewer.
func (m Dense) Left(cols int) Dense {
	left := New(m.Rows, min(cols, m.Cols))
	for i := range m.Rows {
		copy(left.Row(i), m.Row(i))
	}
	return left
}
