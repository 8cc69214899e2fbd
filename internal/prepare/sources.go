package prepare

import "github.com/facetclust/facet/internal/matrix"

// changed is a source after an operation's change.
type changed struct {
	matrix.Source
	stored    matrix.Dense
	operation operation
}

func (c changed) CopyRow(dst []float32, i int) {
	c.Source.CopyRow(dst, i)
	c.operation.change(c.stored, dst)
}

func (c changed) List(dst *matrix.Entries, i int) {
	if c.operation.changeEntries == nil {
		dst.Scan(c, i)
		return
	}
	dst.Read(c.Source, i)
	c.operation.changeEntries(c.stored, dst)
}

// encoded is a source after an operation's encode.
type encoded struct {
	source matrix.Source
	width  int
	stored matrix.Dense
	encode func(stored matrix.Dense, dst, src []float32)
}

func (e encoded) Dims() (rows, cols int) {
	rows, _ = e.source.Dims()
	return rows, e.width
}

func (e encoded) CopyRow(dst []float32, i int) {
	_, cols := e.source.Dims()
	src := make([]float32, cols)
	e.source.CopyRow(src, i)
	e.encode(e.stored, dst, src)
}

// masked reads absent rows as zeros.
type masked struct {
	matrix.Source
	present []bool
}

func (m masked) CopyRow(dst []float32, i int) {
	if m.present[i] {
		m.Source.CopyRow(dst, i)
	} else {
		clear(dst)
	}
}

func (m masked) List(dst *matrix.Entries, i int) {
	if m.present[i] {
		dst.Read(m.Source, i)
	} else {
		dst.Clear()
	}
}
