package main

import "math"

// The elements in one turn of a main loop. Long formulas have registers for fewer.
const shortFormula, longFormula = 4 * lanes, 2 * lanes

var infinity = math.Inf(1)

// cursor is a place in each of some slice parameters, and the number of elements that a loop takes from there.
type cursor struct {
	slices   []string
	at       map[string]general
	left     general
	elements int
}

// newCursor starts on slices as long as the first.
func newCursor(slices ...string) cursor {
	c := cursor{slices: slices, at: map[string]general{}, left: length(slices[0])}
	for _, name := range slices {
		c.at[name] = parameter(name)
	}
	return c
}

func (c cursor) load(slice string) vector { return loaded(c.at[slice], 0, c.elements) }

func (c cursor) store(slice string, v vector) { store(v, c.at[slice], 0, c.elements) }

// loop runs body on a number of elements at a time, while there are so many.
func (c cursor) loop(elements int, body func(cursor)) {
	c.elements = elements
	repeat(c.left, elements, func() {
		body(c)
		for _, name := range c.slices {
			advance(c.at[name], elements)
		}
	})
}

// each runs body over all the elements. The last ones go through the same instructions
// in the first lane, so that a result does not depend on its place.
func (c cursor) each(elements int, body func(cursor)) {
	for _, count := range []int{elements, lanes, 1} {
		c.loop(count, body)
	}
}

// mapping stores one value in dst for each element of the inputs.
func mapping(elements int, value func(cursor) vector, inputs ...string) {
	newCursor(append([]string{"dst"}, inputs...)...).each(elements, func(c cursor) { c.store("dst", value(c)) })
}

// raise sets a to b where b is greater. Unlike fmax, it passes over a NaN in b.
func raise(a, b vector) {
	greater := a.another()
	fcmgt(greater, b, a)
	bit(a, b, greater)
}

func arithmetic() {
	for _, op := range []struct {
		name  string
		apply operation
	}{{"add", fadd}, {"sub", fsub}, {"mul", fmul}, {"div", fdiv}, {"max", func(_, a, b vector) { raise(a, b) }}} {
		function(op.name+"NEON", "func(dst, a, b []float32)", func() {
			mapping(shortFormula, func(c cursor) vector {
				a := c.load("a")
				op.apply(a, a, c.load("b"))
				return a
			}, "a", "b")
		})
	}

	function("sqrtNEON", "func(dst, a []float32)", func() {
		mapping(shortFormula, func(c cursor) vector {
			a := c.load("a")
			fsqrt(a, a)
			return a
		}, "a")
	})

	function("mulAddNEON", "func(dst, a, b, c []float32)", func() {
		mapping(shortFormula, func(c cursor) vector {
			sum := c.load("c")
			fmla(sum, c.load("a"), c.load("b"))
			return sum
		}, "a", "b", "c")
	})

	function("affineNEON", "func(dst, a []float32, p, q float32)", func() {
		p, q := scalar("p"), scalar("q")
		mapping(shortFormula, func(c cursor) vector { return mulAdd(c.load("a"), p, q) }, "a")
	})

	function("gateNEON", "func(dst, a, b []float32, p, q float32)", func() {
		p, q := scalar("p"), scalar("q")
		mapping(shortFormula, func(c cursor) vector {
			a, open := c.load("a"), c.load("b")
			fcmgt(open, open, p)
			leak(a, q, open)
			return a
		}, "a", "b")
	})
}

func numbers(values ...float64) (constants []vector) {
	for _, value := range values {
		constants = append(constants, number(value))
	}
	return constants
}

// polynomial evaluates by Horner's rule. The highest power's coefficient is first.
func polynomial(x vector, coefficients []vector) vector {
	// A multiply-add overwrites its addend, so the sum goes back and forth between two vectors.
	sum, places := coefficients[0], [2]vector{x.another(), x.another()}
	for i, coefficient := range coefficients[1:] {
		move(places[i%2], coefficient)
		fmla(places[i%2], sum, x)
		sum = places[i%2]
	}
	return sum
}

const (
	// ln 2 in two parts, the first so short that its multiples are exact.
	ln2High = 0.693359375
	ln2Low  = math.Ln2 - ln2High

	fractionBits = 23
)

// exp writes x as n·ln 2 + r, and takes 2ⁿ times the Taylor series of eʳ.
func exp() {
	function("expNEON", "func(dst, a []float32)", func() {
		// Adding this rounds to an integer, which lands in the low bits with the exponent's bias.
		rounder := number(3<<22 + 127)
		log2E, high, low := number(math.Log2E), number(ln2High), number(ln2Low)
		series := numbers(1./5040, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
		least, most, zero, inf := number(-87), number(88), zeros(lanes), number(infinity)
		mapping(longFormula, func(c cursor) vector {
			x := c.load("a")
			biased, n, r, mask := mulAdd(x, log2E, rounder), x.another(), x.another(), x.another()
			fsub(n, biased, rounder)
			move(r, x)
			fmls(r, n, high)
			fmls(r, n, low)
			result := polynomial(r, series)
			shl(biased, biased, fractionBits)
			fmul(result, result, biased)
			fcmgt(mask, least, x)
			bit(result, zero, mask)
			fcmgt(mask, x, most)
			bit(result, inf, mask)
			return result
		}, "a")
	})
}

// logarithm writes x as 2ⁿ·m with m near 1, and takes n·ln 2 + 2·atanh((m−1)/(m+1)).
func logarithm() {
	function("logNEON", "func(dst, a []float32)", func() {
		rootHalf, one, high, low := number(math.Sqrt2/2), number(1), number(ln2High), number(ln2Low)
		series := numbers(2./9, 2./7, 2./5, 2./3, 2)
		zero, leastNormal, inf, minusInf, nan := zeros(lanes), number(0x1p-126), number(infinity), number(-infinity), quietNaN()
		mapping(longFormula, func(c cursor) vector {
			x := c.load("a")
			n, m, t, square, mask := x.another(), x.another(), x.another(), x.another(), x.another()
			subtractIntegers(n, x, rootHalf)
			sshr(n, n, fractionBits)
			shl(m, n, fractionBits)
			subtractIntegers(m, x, m)
			scvtf(n, n)
			fsub(t, m, one)
			fadd(m, m, one)
			fdiv(t, t, m)
			fmul(square, t, t)
			result := polynomial(square, series)
			fmul(result, result, t)
			fmla(result, n, low)
			fmla(result, n, high)
			fcmeq(mask, x, inf)
			bit(result, inf, mask)
			fcmgt(mask, leastNormal, x)
			bit(result, minusInf, mask)
			fcmge(mask, x, zero)
			bif(result, nan, mask)
			return result
		}, "a")
	})
}

// reduction folds a slice into one value. Its totals narrow as its loops do, down to the first lane.
func reduction(name string, start float64, fold func(total, x vector)) {
	function(name+"NEON", "func(a []float32) float32", func() {
		c, total := newCursor("a"), newVector(shortFormula)
		move(total, number(start))
		take := func(c cursor) { fold(total, c.load("a")) }
		c.loop(shortFormula, take)
		for half := len(total) / 2; half > 0; half /= 2 {
			fold(total[:half], total[half:])
			total = total[:half]
		}
		c.loop(lanes, take)
		for half := lanes / 2; half > 0; half /= 2 {
			rotated := total.another()
			rotate(rotated, total, half)
			fold(total, rotated)
		}
		c.loop(1, take)
		emit("FMOVS F%d, %s", total[0], slot("ret"))
	})
}

// adam cannot call the gradient g, which is the name of a register.
func adam() {
	function("adamNEON", "func(w, grad, m, v []float32, rate, correction, gain1, gain2, epsilon float32)", func() {
		rate, correction, epsilon := scalar("rate"), scalar("correction"), scalar("epsilon")
		gain1, gain2 := scalar("gain1"), scalar("gain2")
		newCursor("w", "grad", "m", "v").each(longFormula, func(c cursor) {
			w, g, m, v := c.load("w"), c.load("grad"), c.load("m"), c.load("v")
			gap := w.another()
			fsub(gap, g, m)
			fmla(m, gap, gain1)
			move(gap, v)
			fmls(gap, g, g)
			fmls(v, gap, gain2)
			c.store("m", m)
			c.store("v", v)
			fsqrt(v, v)
			fdiv(m, m, mulAdd(v, correction, epsilon))
			fmls(w, m, rate)
			c.store("w", w)
		})
	})
}
