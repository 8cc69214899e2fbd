package matrix

import (
	"math/rand/v2"
	"slices"
)

// Pick returns the given rows of source without copying them, so that a sparse one stays sparse.
func Pick(source Source, rows []int) Source { return picked{source, rows} }

type picked struct {
	source Source
	rows   []int
}

func (p picked) Dims() (rows, cols int) {
	_, cols = p.source.Dims()
	return len(p.rows), cols
}

func (p picked) CopyRow(dst []float32, i int) { p.source.CopyRow(dst, p.rows[i]) }

// Take copies the given rows of source, in that order.
func Take(source Source, rows []int) Dense { return Collect(Pick(source, rows)) }

// Collect copies every row of source.
func Collect(source Source) Dense {
	all := New(source.Dims())
	for i := range all.Rows {
		source.CopyRow(all.Row(i), i)
	}
	return all
}

// Sample returns at most limit of rows, drawn at random, in rising order. It may reorder rows.
func Sample(rows []int, limit int, random *rand.Rand) []int {
	if len(rows) > limit {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		rows = rows[:limit]
	}
	slices.Sort(rows)
	return rows
}

// Join puts matrices side by side.
func Join(parts []Dense) Dense {
	joined := Dense{Rows: parts[0].Rows}
	for _, part := range parts {
		joined.Cols += part.Cols
	}
	joined.Data = make([]float32, 0, joined.Rows*joined.Cols)
	for i := range joined.Rows {
		for _, part := range parts {
			joined.Data = append(joined.Data, part.Row(i)...)
		}
	}
	return joined
}
