package main

// repel takes whole blocks of longFormula masses.
func repel() {
	function("repelNEON", "func(mass, x, y []float32, atX, atY float32) (forceX, forceY, closeness float32)", func() {
		atX, atY, one := scalar("atX"), scalar("atY"), number(1)
		forceX, forceY, closeness := zeros(longFormula), zeros(longFormula), zeros(longFormula)
		newCursor("mass", "x", "y").loop(longFormula, func(c cursor) {
			dx, dy, weight := c.load("x"), c.load("y"), c.load("mass")
			fsub(dx, atX, dx)
			fsub(dy, atY, dy)
			w := mulAdd(dx, dx, one)
			fmla(w, dy, dy)
			fdiv(w, one, w)
			fmul(weight, weight, w)
			fadd(closeness, closeness, weight)
			fmul(weight, weight, w)
			fmla(forceX, dx, weight)
			fmla(forceY, dy, weight)
		})
		finish := func(result string, total vector) {
			sum, rotated := total[:1], total[1:]
			fadd(sum, sum, rotated)
			for half := lanes / 2; half > 0; half /= 2 {
				rotate(rotated, sum, half)
				fadd(sum, sum, rotated)
			}
			emit("FMOVS F%d, %s", sum[0], slot(result))
		}
		finish("forceX", forceX)
		finish("forceY", forceY)
		finish("closeness", closeness)
	})
}
