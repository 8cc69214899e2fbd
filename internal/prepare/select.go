package prepare

import (
	"slices"
	"sync"

	"github.com/facetclust/facet/internal/matrix"
)

// A selection stores a row for each column that it keeps. A float32 holds whole
// numbers only up to 2²⁴, so the column's number is stored in two parts.
const (
	indexParts = 2
	indexBase  = 1 << 16
)

func storeIndex(dst []float32, j int) { dst[0], dst[1] = float32(j/indexBase), float32(j%indexBase) }

func storedIndex(parts []float32) int { return int(parts[0])*indexBase + int(parts[1]) }

func selectedWidth(stored matrix.Dense, columns int) int {
	if stored.Cols != indexParts {
		return 0
	}
	for i, last := 0, -1; i < stored.Rows; i++ {
		j := storedIndex(stored.Row(i))
		if j <= last || j >= columns {
			return 0
		}
		last = j
	}
	return stored.Rows
}

// selected is a source with only some of its columns.
type selected struct {
	source matrix.Source
	width  int
	// places holds each of the source's columns' new number, or -1.
	places  []int32
	buffers *sync.Pool
}

func selectColumns(source matrix.Source, stored matrix.Dense) matrix.Source {
	_, cols := source.Dims()
	s := selected{source, stored.Rows, slices.Repeat([]int32{-1}, cols), &sync.Pool{New: func() any { return new(matrix.Entries) }}}
	for i := range stored.Rows {
		s.places[storedIndex(stored.Row(i))] = int32(i)
	}
	return s
}

func (s selected) Dims() (rows, cols int) {
	rows, _ = s.source.Dims()
	return rows, s.width
}

func (s selected) CopyRow(dst []float32, i int) {
	row := s.buffers.Get().(*matrix.Entries)
	defer s.buffers.Put(row)
	s.List(row, i)
	clear(dst)
	for place, j := range row.Columns {
		dst[j] = row.Values[place]
	}
}

func (s selected) List(dst *matrix.Entries, i int) {
	dst.Read(s.source, i)
	kept, places, columns, values := 0, s.places, dst.Columns, dst.Values[:len(dst.Columns)]
	for at, j := range columns {
		if place := places[j]; place >= 0 {
			columns[kept], values[kept] = place, values[at]
			kept++
		}
	}
	dst.Columns, dst.Values = columns[:kept], values[:kept]
}
