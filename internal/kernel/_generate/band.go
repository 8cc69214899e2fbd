package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// bandCols is the width of a band, a cache line.
const bandCols = 16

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

// band is one vector's columns of a band.
type band struct {
	rows   map[string]reg.Register
	terms  reg.Register
	offset int
}

// at returns the current row of a matrix.
func (b band) at(matrix string) Mem { return Mem{Base: b.rows[matrix], Disp: b.offset} }

func (b band) term(row int) Mem { return Mem{Base: b.terms, Disp: 4*bandCols*row + b.offset} }

func load(from Mem) vector {
	out := YMM()
	VMOVUPS(from, out)
	return out
}

func zeros() vector {
	out := YMM()
	VXORPS(out, out, out)
	return out
}

// bandKernel writes a kernel that runs down the given matrices. For each vector of the band, start
// returns the work on one row, and the sums to store at the end, from termSum on.
func bandKernel(name string, matrices []string, start func(b band) (row func(), sums []vector)) {
	avx2.function("band"+name, "func(out, a, b *float32, outStride, aStride, bStride, rows, cols int, t *[8][16]float32)")
	b, strides := band{rows: map[string]reg.Register{}, terms: Load(Param("t"), GP64())}, map[string]reg.Register{}
	for _, m := range matrices {
		b.rows[m], strides[m] = Load(Param(m), GP64()), bytesOf(m+"Stride")
	}
	left := Load(Param("rows"), GP64())
	var rows, ends []func()
	for ; b.offset < 4*bandCols; b.offset += 4 * avx2.lanes {
		row, sums := start(b)
		rows = append(rows, row)
		for i, sum := range sums {
			place := b.term(termSum + i)
			ends = append(ends, func() { VMOVUPS(sum, place) })
		}
	}
	Label("row")
	for _, row := range rows {
		row()
	}
	for _, m := range matrices {
		ADDQ(strides[m], b.rows[m])
	}
	DECQ(left)
	JNZ(LabelRef("row"))
	for _, end := range ends {
		end()
	}
	finish()
}

// leaky returns x where test is positive, and x times the slope elsewhere.
func (b band) leaky(x, test vector) vector {
	return avx2.choose(test, greater, number(0), x, avx2.apply(VMULPS, x, b.term(termSlope)))
}

func (b band) centred(mean vector) vector { return avx2.apply(VSUBPS, load(b.at("a")), mean) }

func bands() {
	bandKernel("Sums", []string{"a"}, func(b band) (func(), []vector) {
		sum := zeros()
		return func() { VADDPS(b.at("a"), sum, sum) }, []vector{sum}
	})
	bandKernel("Squares", []string{"a"}, func(b band) (func(), []vector) {
		sum, mean := zeros(), load(b.term(termMean))
		return func() {
			centred := avx2.apply(VSUBPS, mean, b.at("a"))
			VFMADD231PS(centred, centred, sum)
		}, []vector{sum}
	})
	bandKernel("Gate", []string{"out", "a", "b"}, func(b band) (func(), []vector) {
		return func() { VMOVUPS(b.leaky(load(b.at("a")), load(b.at("b"))), b.at("out")) }, nil
	})
	bandKernel("Activate", []string{"out", "a"}, func(b band) (func(), []vector) {
		mean, scale, beta := load(b.term(termMean)), load(b.term(termScale)), load(b.term(termBeta))
		return func() {
			y := b.centred(mean)
			VFMADD213PS(beta, scale, y)
			VMOVUPS(b.leaky(y, y), b.at("out"))
		}, nil
	})
	bandKernel("ActivateGrad", []string{"out", "a", "b"}, func(b band) (func(), []vector) {
		sum, dot, mean, scale := zeros(), zeros(), load(b.term(termMean)), load(b.term(termScale))
		return func() {
			centred, y := b.centred(mean), load(b.term(termBeta))
			VFMADD231PS(centred, scale, y)
			g := b.leaky(load(b.at("b")), y)
			VMOVUPS(g, b.at("out"))
			VADDPS(g, sum, sum)
			VFMADD231PS(g, centred, dot)
		}, []vector{sum, dot}
	})
	bandKernel("NormGrad", []string{"out", "a"}, func(b band) (func(), []vector) {
		mean, scale, shift, tilt := load(b.term(termMean)), load(b.term(termScale)), load(b.term(termShift)), load(b.term(termTilt))
		return func() {
			g := load(b.at("out"))
			VFMADD213PS(shift, scale, g)
			VFMADD231PS(b.centred(mean), tilt, g)
			VMOVUPS(g, b.at("out"))
		}, nil
	})
}
