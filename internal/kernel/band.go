package kernel

import "unsafe"

// Work that runs down columns takes them in bands of one cache line. A band's sums stay in
// registers, and the band itself stays in the first-level cache from one pass to the next.

const bandCols = cacheLine

// terms holds a band's constants and results, each with a value for every column.
type terms = [8][bandCols]float32

// The rows of terms. Both generators repeat this order, and the tests against the twins fail if one differs.
const (
	termMean = iota
	termScale
	termBeta
	termSlope
	termShift
	termTilt
	termSum
	termDot
)

// bandKernel reads the rows×cols of a and b, and writes those of out. A native one takes only whole bands.
type bandKernel func(out, a, b *float32, outStride, aStride, bStride, rows, cols int, t *terms)

// bandKernels are defined by their twins below.
type bandKernels struct {
	sums, squares, gate, activate, activateGrad, normGrad bandKernel
}

var portableBands = &bandKernels{bandSumsGo, bandSquaresGo, bandGateGo, bandActivateGo, bandActivateGradGo, bandNormGradGo}

// Columns does the work that runs down columns. Each thread needs its own. The matrices of
// a call have one shape, and the columns are those from one up to another. Rounding
// depends on a column's place, unless from is always a multiple of 16.
type Columns struct {
	whole *bandKernels
	terms terms
}

// NewColumns returns a worker that uses the set's kernels.
func (s *Set) NewColumns() *Columns {
	if s.bands == nil {
		return &Columns{whole: portableBands}
	}
	return &Columns{whole: s.bands}
}

func (c *Columns) kernels(cols int) *bandKernels {
	if cols < bandCols {
		return portableBands
	}
	return c.whole
}

func (c *Columns) run(kernel bandKernel, out, a, b *Matrix, col, cols int) {
	kernel(&out.Data[col], &a.Data[col], &b.Data[col], out.Stride, a.Stride, b.Stride, a.Rows, cols, &c.terms)
}

func (c *Columns) fill(term int, value float32) {
	for i := range bandCols {
		c.terms[term][i] = value
	}
}

// Sums sets the sum of each column of x.
func (c *Columns) Sums(sums []float32, x *Matrix, from, to int) {
	for col := from; col < to; col += bandCols {
		cols := min(bandCols, to-col)
		c.run(c.kernels(cols).sums, x, x, x, col, cols)
		copy(sums[col:to], c.terms[termSum][:])
	}
}

// Gate sets out to a where b is positive, and to a·slope elsewhere.
func (c *Columns) Gate(out, a, b *Matrix, slope float32, from, to int) {
	c.fill(termSlope, slope)
	for col := from; col < to; col += bandCols {
		cols := min(bandCols, to-col)
		c.run(c.kernels(cols).gate, out, a, b, col, cols)
	}
}

// activate sets out to a + bias, through a ReLU if asked. The bias may be nil.
func (c *Columns) activate(out, a *Matrix, bias []float32, relu bool) {
	c.terms = terms{}
	c.fill(termScale, 1)
	if !relu {
		c.fill(termSlope, 1)
	}
	for col := 0; col < a.Cols; col += bandCols {
		cols := min(bandCols, a.Cols-col)
		if bias != nil {
			copy(c.terms[termBeta][:cols], bias[col:])
		}
		c.run(c.kernels(cols).activate, out, a, a, col, cols)
	}
}

func bandRow(first *float32, row, stride, cols int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Add(unsafe.Pointer(first), 4*row*stride)), cols)
}

// leaky returns x if test is positive, and otherwise x·slope. It has no branch, which would be wrong half of the time.
func leaky(x, test, slope float32) float32 {
	positive := 0
	if test > 0 {
		positive = 1
	}
	return x * [2]float32{slope, 1}[positive]
}

// activation is the value before the ReLU. Both passes use this one expression, so that they agree on its sign.
func activation(centred float32, t *terms, col int) float32 {
	return float32(centred*t[termScale][col]) + t[termBeta][col]
}

func bandSumsGo(_, a, _ *float32, _, aStride, _, rows, cols int, t *terms) {
	clear(t[termSum][:])
	for row := range rows {
		for col, x := range bandRow(a, row, aStride, cols) {
			t[termSum][col] += x
		}
	}
}

func bandSquaresGo(_, a, _ *float32, _, aStride, _, rows, cols int, t *terms) {
	clear(t[termSum][:])
	for row := range rows {
		for col, x := range bandRow(a, row, aStride, cols) {
			centred := x - t[termMean][col]
			t[termSum][col] += centred * centred
		}
	}
}

func bandGateGo(out, a, b *float32, outStride, aStride, bStride, rows, cols int, t *terms) {
	for row := range rows {
		outs, tests := bandRow(out, row, outStride, cols), bandRow(b, row, bStride, cols)
		for col, x := range bandRow(a, row, aStride, cols) {
			outs[col] = leaky(x, tests[col], t[termSlope][col])
		}
	}
}

func bandActivateGo(out, a, _ *float32, outStride, aStride, _, rows, cols int, t *terms) {
	for row := range rows {
		outs := bandRow(out, row, outStride, cols)
		for col, x := range bandRow(a, row, aStride, cols) {
			y := activation(x-t[termMean][col], t, col)
			outs[col] = leaky(y, y, t[termSlope][col])
		}
	}
}

// bandActivateGradGo takes the gradient b back through the ReLU, and sums it alone and times the centred a.
func bandActivateGradGo(out, a, b *float32, outStride, aStride, bStride, rows, cols int, t *terms) {
	clear(t[termSum][:])
	clear(t[termDot][:])
	for row := range rows {
		outs, grads := bandRow(out, row, outStride, cols), bandRow(b, row, bStride, cols)
		for col, x := range bandRow(a, row, aStride, cols) {
			centred := x - t[termMean][col]
			g := leaky(grads[col], activation(centred, t, col), t[termSlope][col])
			outs[col] = g
			t[termSum][col] += g
			t[termDot][col] += g * centred
		}
	}
}

func bandNormGradGo(out, a, _ *float32, outStride, aStride, _, rows, cols int, t *terms) {
	for row := range rows {
		outs := bandRow(out, row, outStride, cols)
		for col, x := range bandRow(a, row, aStride, cols) {
			outs[col] = outs[col]*t[termScale][col] + t[termShift][col] + (x-t[termMean][col])*t[termTilt][col]
		}
	}
}
