package matrix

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
