package main

// A row of a band is taken in two halves, since the terms leave registers for no more.
const bandCols, halfBand = cacheLine, cacheLine / 2

// The rows of a band's terms, in the order of package kernel.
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

// band is the half of a band that starts at col.
type band struct {
	rows  map[string]general
	terms general
	col   int
}

// load reads the current row of a matrix.
func (b band) load(matrix string) vector { return loaded(b.rows[matrix], b.col, halfBand) }

func (b band) store(v vector) { store(v, b.rows["out"], b.col, halfBand) }

func (b band) term(row int) vector { return loaded(b.terms, row*bandCols+b.col, halfBand) }

func (b band) centred(mean vector) vector {
	x := b.load("a")
	fsub(x, x, mean)
	return x
}

// bandKernel writes a kernel that runs down the given matrices. For each half of the band, start
// returns the work on one row, and the sums to store at the end, from termSum on.
func bandKernel(name string, matrices []string, start func(b band) (row func(), sums []vector)) {
	function("band"+name+"NEON", "func(out, a, b *float32, outStride, aStride, bStride, rows, cols int, t *[8][16]float32)", func() {
		b, strides := band{rows: map[string]general{}, terms: parameter("t")}, map[string]general{}
		for _, m := range matrices {
			b.rows[m], strides[m] = parameter(m), bytesOf(m+"Stride")
		}
		var rows [bandCols / halfBand]func()
		var sums [len(rows)][]vector
		for half := range rows {
			b.col = half * halfBand
			rows[half], sums[half] = start(b)
		}
		repeat(parameter("rows"), 1, func() {
			for _, row := range rows {
				scope(row)
			}
			for _, m := range matrices {
				emit("ADD %s, %s", strides[m], b.rows[m])
			}
		})
		for half := range sums {
			for i, sum := range sums[half] {
				store(sum, b.terms, (termSum+i)*bandCols+half*halfBand, halfBand)
			}
		}
	})
}

// leak multiplies x by the slope where the mask is clear.
func leak(x, slope, mask vector) {
	scaled := x.another()
	fmul(scaled, x, slope)
	bif(x, scaled, mask)
}

func bands() {
	bandKernel("Sums", []string{"a"}, func(b band) (func(), []vector) {
		sum := zeros(halfBand)
		return func() { fadd(sum, sum, b.load("a")) }, []vector{sum}
	})
	bandKernel("Squares", []string{"a"}, func(b band) (func(), []vector) {
		sum, mean := zeros(halfBand), b.term(termMean)
		return func() {
			centred := b.centred(mean)
			fmla(sum, centred, centred)
		}, []vector{sum}
	})
	bandKernel("Gate", []string{"out", "a", "b"}, func(b band) (func(), []vector) {
		slope := b.term(termSlope)
		return func() {
			x, open := b.load("a"), b.load("b")
			positive(open, open)
			leak(x, slope, open)
			b.store(x)
		}, nil
	})
	bandKernel("Activate", []string{"out", "a"}, func(b band) (func(), []vector) {
		mean, scale, beta, slope := b.term(termMean), b.term(termScale), b.term(termBeta), b.term(termSlope)
		return func() {
			y, open := mulAdd(b.centred(mean), scale, beta), newVector(halfBand)
			positive(open, y)
			leak(y, slope, open)
			b.store(y)
		}, nil
	})
	bandKernel("ActivateGrad", []string{"out", "a", "b"}, func(b band) (func(), []vector) {
		mean, scale, beta, slope := b.term(termMean), b.term(termScale), b.term(termBeta), b.term(termSlope)
		sum, dot := zeros(halfBand), zeros(halfBand)
		return func() {
			centred, g := b.centred(mean), b.load("b")
			open := mulAdd(centred, scale, beta)
			positive(open, open)
			leak(g, slope, open)
			b.store(g)
			fadd(sum, sum, g)
			fmla(dot, g, centred)
		}, []vector{sum, dot}
	})
	bandKernel("NormGrad", []string{"out", "a"}, func(b band) (func(), []vector) {
		mean, scale, shift, tilt := b.term(termMean), b.term(termScale), b.term(termShift), b.term(termTilt)
		return func() {
			g := mulAdd(b.load("out"), scale, shift)
			fmla(g, b.centred(mean), tilt)
			b.store(g)
		}, nil
	})
}
