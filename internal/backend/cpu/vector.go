package cpu

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// function returns the kernel of f, in one form for all.
func (c compiler) function(f backend.Func, p, q float32) func(dst, a, b []float32) {
	k := c.kernels
	return [...]func(dst, a, b []float32){
		backend.Fill:   func(dst, _, _ []float32) { fill(dst, p) },
		backend.Affine: func(dst, a, _ []float32) { k.Affine(dst, a, p, q) },
		backend.Exp:    func(dst, a, _ []float32) { k.Exp(dst, a) },
		backend.Log:    func(dst, a, _ []float32) { k.Log(dst, a) },
		backend.Sqrt:   func(dst, a, _ []float32) { k.Sqrt(dst, a) },
		backend.Add:    k.Add, backend.Sub: k.Sub, backend.Mul: k.Mul, backend.Div: k.Div, backend.Max: k.Max,
		backend.Gate: func(dst, a, b []float32) { k.Gate(dst, a, b, p, q) },
	}[f]
}

func fill(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

// everyRow finds an operand's memory, in which a single row stands for every row.
func (c compiler) everyRow(operand backend.Matrix) kernel.Matrix {
	m := c.matrix(operand)
	if m.Rows == 1 {
		m.Stride = 0
	}
	return m
}

// repeated returns a reader of an operand's rows, repeated to the given number of columns.
func (c compiler) repeated(operand backend.Matrix, cols int) func(row, thread int) []float32 {
	m := c.everyRow(operand)
	if m.Cols != 1 || cols == 1 {
		return func(row, _ int) []float32 { return m.Row(row) }
	}
	zeros, spare := kernel.Alloc(cols), c.spareRows(cols)
	return func(row, thread int) []float32 {
		c.kernels.Affine(spare[thread], zeros, 0, m.Data[row*m.Stride])
		return spare[thread]
	}
}

func (c compiler) mapping(op backend.Map) func() {
	out, f := c.matrix(op.Out), c.function(op.Func, op.P, op.Q)
	a, b := c.repeated(op.A, out.Cols), c.repeated(op.B, out.Cols)
	return c.eachRow(op.Out, func(row, thread int) { f(out.Row(row), a(row, thread), b(row, thread)) })
}

// mappingOfStrip is mapping for operands that have all of the columns.
func (c compiler) mappingOfStrip(op backend.Map) stripWork {
	if op.B.Buffer == nil {
		op.B = op.A
	}
	out, a, b, f := c.matrix(op.Out), c.everyRow(op.A), c.everyRow(op.B), c.function(op.Func, op.P, op.Q)
	if op.Func == backend.Gate && op.P == 0 && sameShape(op.A, op.Out) {
		return func(from, to, thread int) { c.columns[thread].Gate(&out, &a, &b, op.Q, from, to) }
	}
	return func(from, to, _ int) {
		for row := range out.Rows {
			f(out.Row(row)[from:to], a.Row(row)[from:], b.Row(row)[from:])
		}
	}
}

func (c compiler) reduceRows(op backend.Reduce) func() {
	out, a, fold := c.matrix(op.Out), c.matrix(op.A), c.kernels.Sum
	if op.Func == backend.Max {
		fold = c.kernels.Largest
	}
	return c.eachRow(op.A, func(row, _ int) { out.Row(row)[0] = fold(a.Row(row)) })
}

func (c compiler) reduceColumns(op backend.Reduce) stripWork {
	out, a, f := c.matrix(op.Out), c.matrix(op.A), c.function(op.Func, 0, 0)
	if op.Func == backend.Add {
		return func(from, to, thread int) { c.columns[thread].Sums(out.Data, &a, from, to) }
	}
	return func(from, to, _ int) {
		total := out.Data[from:to]
		copy(total, a.Data[from:to])
		for row := 1; row < a.Rows; row++ {
			f(total, total, a.Row(row)[from:to])
		}
	}
}

func (c compiler) gather(op backend.Gather) func() {
	out, index, table := c.matrix(op.Out), c.vector(op.Index), op.Table.(matrix.Source)
	return c.eachRow(op.Out, func(row, _ int) { table.CopyRow(out.Row(row), int(math.Float32bits(index[row]))) })
}

func (c compiler) dropMask(op backend.DropMask) func() {
	out, seed, kept := c.matrix(op.Out), c.vector(op.Seed), 1/(1-op.Rate)
	// Gate compares strictly, and has no branch to mispredict.
	keptRow, below := slices.Repeat([]float32{kept}, out.Cols), math.Nextafter32(op.Rate, -1)
	return c.eachRow(op.Out, func(row, _ int) {
		mask := out.Row(row)
		drawNoise(mask, backend.NewNoise(math.Float32bits(seed[0]), op.Stream), uint32(row*out.Cols))
		c.kernels.Gate(mask, keptRow, mask, below, 0)
	})
}

func drawNoise(dst []float32, noise backend.Noise, first uint32) {
	for i := range dst {
		dst[i] = noise.At(first + uint32(i))
	}
}

// adam returns the update of a part of a row, and the matrices that it changes.
func (c compiler) adam(op backend.Adam) (update func(row, col int, grad []float32), changed []kernel.Matrix) {
	w, m, v, step := c.matrix(op.Param), c.matrix(op.M), c.matrix(op.V), c.vector(op.Step)
	return func(row, col int, grad []float32) {
		c.kernels.Adam(w.Row(row)[col:][:len(grad)], grad, m.Row(row)[col:], v.Row(row)[col:],
			step[0], step[1], 1-backend.AdamBeta1, 1-backend.AdamBeta2, backend.AdamEpsilon)
	}, []kernel.Matrix{w, m, v}
}
