package arrange

import (
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

func pickSparseRows(m matrix.Sparse, rows []int) matrix.Sparse {
	picked := matrix.Sparse{Rows: len(rows), Cols: m.Cols, Starts: make([]int, len(rows)+1)}
	for i, from := range rows {
		if picked.Starts[i+1] = picked.Starts[i]; from != Absent {
			picked.Starts[i+1] += m.Starts[from+1] - m.Starts[from]
		}
	}
	picked.Columns, picked.Values = make([]int32, picked.Starts[len(rows)]), make([]float32, picked.Starts[len(rows)])
	for i, from := range rows {
		if from != Absent {
			copy(picked.Columns[picked.Starts[i]:], m.Columns[m.Starts[from]:m.Starts[from+1]])
			copy(picked.Values[picked.Starts[i]:], m.Values[m.Starts[from]:m.Starts[from+1]])
		}
	}
	return picked
}

func pickSparseColumns(m matrix.Sparse, columns []int) matrix.Sparse {
	// A column may be picked more than once: first leads to its first place, and next to each further one.
	first, next := slices.Repeat([]int32{Absent}, m.Cols), make([]int32, len(columns))
	for place, from := range slices.Backward(columns) {
		next[place], first[from] = first[from], int32(place)
	}
	entries := 0
	for _, from := range m.Columns[:m.Starts[m.Rows]] {
		for place := first[from]; place != Absent; place = next[place] {
			entries++
		}
	}
	picked := matrix.Sparse{
		Rows: m.Rows, Cols: len(columns), Starts: make([]int, m.Rows+1),
		Columns: make([]int32, 0, entries), Values: make([]float32, 0, entries),
	}
	for i := range m.Rows {
		for p := m.Starts[i]; p < m.Starts[i+1]; p++ {
			for place := first[m.Columns[p]]; place != Absent; place = next[place] {
				picked.Columns, picked.Values = append(picked.Columns, place), append(picked.Values, m.Values[p])
			}
		}
		picked.Starts[i+1] = len(picked.Values)
	}
	return picked
}
