package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// mapping writes a kernel that stores one value in dst for each element of its inputs.
func (s isa) mapping(value func(lanes) vector, inputs ...string) {
	s.loop(append([]string{"dst"}, inputs...), func(l lanes) { l.store("dst", value(l)) })
	finish()
}

func (s isa) arithmetic() {
	for _, op := range []struct {
		name        string
		instruction func(...Op)
	}{{"add", VADDPS}, {"sub", VSUBPS}, {"mul", VMULPS}, {"div", VDIVPS}} {
		s.function(op.name, "func(dst, a, b []float32)")
		s.mapping(func(l lanes) vector { return s.apply(op.instruction, l.load("a"), l.load("b")) }, "a", "b")
	}

	// VMAXPS returns its second operand if either is NaN.
	s.function("max", "func(dst, a, b []float32)")
	s.mapping(func(l lanes) vector { return s.apply(VMAXPS, l.load("b"), l.load("a")) }, "a", "b")

	s.function("sqrt", "func(dst, a []float32)")
	s.mapping(func(l lanes) vector {
		a := l.load("a")
		VSQRTPS(a, a)
		return a
	}, "a")

	s.function("mulAdd", "func(dst, a, b, c []float32)")
	s.mapping(func(l lanes) vector {
		a := l.load("a")
		VFMADD213PS(l.load("c"), l.load("b"), a)
		return a
	}, "a", "b", "c")

	s.function("affine", "func(dst, a []float32, p, q float32)")
	p, q := s.scalar("p"), s.scalar("q")
	s.mapping(func(l lanes) vector {
		a := l.load("a")
		VFMADD213PS(q, p, a)
		return a
	}, "a")

	s.function("gate", "func(dst, a, b []float32, p, q float32)")
	p, q = s.scalar("p"), s.scalar("q")
	s.mapping(func(l lanes) vector {
		a := l.load("a")
		return s.choose(l.load("b"), greater, p, a, s.apply(VMULPS, a, q))
	}, "a", "b")
}

// polynomial evaluates by Horner's rule. The highest power's coefficient is first.
func (s isa) polynomial(x vector, coefficients ...float64) vector {
	sum := s.broadcast(number(coefficients[0]))
	for _, c := range coefficients[1:] {
		VFMADD213PS(number(c), x, sum)
	}
	return sum
}

// ln 2 in two parts, the first so short that its multiples are exact.
const (
	ln2High = 0.693359375
	ln2Low  = math.Ln2 - ln2High
)

// exp writes x as n·ln 2 + r, and takes 2ⁿ times the Taylor series of eʳ.
func (s isa) exp() {
	// Adding this rounds to an integer, which lands in the low bits with the exponent's bias.
	const rounder = 3<<22 + 127
	s.function("exp", "func(dst, a []float32)")
	s.mapping(func(l lanes) vector {
		x := l.load("a")
		biased := s.broadcast(number(math.Log2E))
		VFMADD213PS(number(rounder), x, biased)
		n := s.apply(VSUBPS, biased, number(rounder))
		r := s.vector()
		VMOVAPS(x, r)
		VFNMADD231PS(number(ln2High), n, r)
		VFNMADD231PS(number(ln2Low), n, r)
		series := s.polynomial(r, 1./5040, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
		result := s.apply(VMULPS, series, s.apply(VPSLLD, biased, U8(23)))
		result = s.choose(x, less, number(-87), number(0), result)
		return s.choose(x, greater, number(88), number(math.Inf(1)), result)
	}, "a")
}

// log writes x as 2ⁿ·m with m near 1, and takes n·ln 2 + 2·atanh((m−1)/(m+1)).
func (s isa) log() {
	rootHalf := math.Float32bits(math.Sqrt2 / 2)
	s.function("log", "func(dst, a []float32)")
	s.mapping(func(l lanes) vector {
		x := l.load("a")
		n := s.apply(VPSRAD, s.apply(VPSUBD, x, bits(rootHalf)), U8(23))
		m := s.apply(VPSUBD, x, s.apply(VPSLLD, n, U8(23)))
		VCVTDQ2PS(n, n)
		t := s.apply(VDIVPS, s.apply(VSUBPS, m, number(1)), s.apply(VADDPS, m, number(1)))
		result := s.apply(VMULPS, t, s.polynomial(s.apply(VMULPS, t, t), 2./9, 2./7, 2./5, 2./3, 2))
		VFMADD231PS(number(ln2Low), n, result)
		VFMADD231PS(number(ln2High), n, result)
		result = s.choose(x, equal, number(math.Inf(1)), x, result)
		result = s.choose(x, less, number(0x1p-126), number(math.Inf(-1)), result)
		return s.choose(x, notAtLeast, number(0), bits(0x7fc00000), result)
	}, "a")
}

func (s isa) reductions() {
	for _, op := range []struct {
		name        string
		instruction func(...Op)
		start       float64
	}{{"sum", VADDPS, 0}, {"largest", VMAXPS, math.Inf(-1)}} {
		s.function(op.name, "func(a []float32) float32")
		total := s.broadcast(number(op.start))
		s.loop([]string{"a"}, func(l lanes) { l.assign(total, s.apply(op.instruction, l.load("a"), total)) })
		s.fold(op.instruction, total)
		VZEROUPPER()
		Store(total.AsX(), ReturnIndex(0))
		RET()
	}
}

// fold combines all lanes in the first.
func (s isa) fold(instruction func(...Op), total vector) {
	half := YMM()
	if s == avx512 {
		VEXTRACTF64X4(U8(1), total, half)
		instruction(half, total.AsY(), total.AsY())
	}
	VEXTRACTF128(U8(1), total.AsY(), half.AsX())
	instruction(half.AsX(), total.AsX(), total.AsX())
	for _, swap := range []U8{0b01001110, 0b10110001} {
		VPERMILPS(swap, total.AsX(), half.AsX())
		instruction(half.AsX(), total.AsX(), total.AsX())
	}
}

func (s isa) adam() {
	s.function("adam", "func(w, g, m, v []float32, rate, correction, gain1, gain2, epsilon float32)")
	rate, correction, epsilon := s.scalar("rate"), s.scalar("correction"), s.scalar("epsilon")
	gain1, gain2 := s.scalar("gain1"), s.scalar("gain2")
	s.loop([]string{"w", "g", "m", "v"}, func(l lanes) {
		w, g, m, v := l.load("w"), l.load("g"), l.load("m"), l.load("v")
		VFMADD231PS(gain1, s.apply(VSUBPS, g, m), m)
		VFMSUB213PS(v, g, g)
		VFMADD231PS(gain2, g, v)
		l.store("m", m)
		l.store("v", v)
		VSQRTPS(v, v)
		VFMADD213PS(epsilon, correction, v)
		VFNMADD231PS(rate, s.apply(VDIVPS, m, v), w)
		// Other cores have just read the weights. If they share no cache with this one, a plain
		// store waits for each line to be taken from them, which doubles the time of the product.
		l.stream("w", w)
	})
	finish()
}
