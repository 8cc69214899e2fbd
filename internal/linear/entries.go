package linear

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// EachEntries visits the given rows of a source one at a time and in order, in memory that it
// reuses. Meanwhile the team's other threads read the rows that come next.
func (t Team) EachEntries(ctx context.Context, source matrix.Source, rows []int, visit func(row int, entries *matrix.Entries)) error {
	const blockValues, mostRows, taskRows = 1 << 21, 512, 16
	_, cols := source.Dims()
	size := max(min(blockValues/max(cols, 1), mostRows, len(rows)), 1)
	ready, coming := make([]matrix.Entries, size), make([]matrix.Entries, size)
	for visited := rows[:0]; len(visited)+len(rows) > 0; ready, coming = coming, ready {
		read := rows[:min(size, len(rows))]
		err := t.Each(ctx, 1+(len(read)+taskRows-1)/taskRows, func(_ *Multiplier, task int) {
			if task == 0 {
				for i, row := range visited {
					visit(row, &ready[i])
				}
				return
			}
			for i := (task - 1) * taskRows; i < min(task*taskRows, len(read)); i++ {
				coming[i].Read(source, read[i])
			}
		})
		if err != nil {
			return err
		}
		visited, rows = read, rows[len(read):]
	}
	return nil
}

// Compress copies the entries of the given rows, of which there are about so many.
func (t Team) Compress(ctx context.Context, source matrix.Source, rows []int, entries int) (matrix.Sparse, error) {
	_, cols := source.Dims()
	m := matrix.Sparse{Rows: len(rows), Cols: cols, Starts: []int{0}, Columns: make([]int32, 0, entries), Values: make([]float32, 0, entries)}
	err := t.EachEntries(ctx, source, rows, func(_ int, row *matrix.Entries) {
		m.Columns, m.Values = append(m.Columns, row.Columns...), append(m.Values, row.Values...)
		m.Starts = append(m.Starts, len(m.Values))
	})
	return m, err
}

// Transpose returns a copy of m with rows and columns exchanged. The columns in each row of m must rise.
func (t Team) Transpose(ctx context.Context, m matrix.Sparse) (matrix.Sparse, error) {
	out := matrix.Sparse{Rows: m.Cols, Cols: m.Rows, Starts: make([]int, m.Cols+1), Columns: make([]int32, len(m.Values)), Values: make([]float32, len(m.Values))}
	for _, j := range m.Columns {
		out.Starts[j+1]++
	}
	for j := range m.Cols {
		out.Starts[j+1] += out.Starts[j]
	}
	// A task writes to so few rows that their ends stay in cache, unless it would find hardly any entries in a row of m.
	const cachedRows, fewestEntries = 2048, 64
	next := slices.Clone(out.Starts)
	err := t.EachBlock(ctx, m.Cols, max(cachedRows, fewestEntries*m.Rows*m.Cols/max(len(m.Values), 1)), func(_ *Multiplier, from, to int) {
		for i := range m.Rows {
			skipped, _ := slices.BinarySearch(m.Columns[m.Starts[i]:m.Starts[i+1]], int32(from))
			for p := m.Starts[i] + skipped; p < m.Starts[i+1] && int(m.Columns[p]) < to; p++ {
				j := m.Columns[p]
				out.Columns[next[j]], out.Values[next[j]] = int32(i), m.Values[p]
				next[j]++
			}
		}
	})
	return out, err
}
