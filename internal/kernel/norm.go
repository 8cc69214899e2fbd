package kernel

import "math"

// Norm is a batch norm of X, and the leaky ReLU after it. The slices have a value for each column.
type Norm struct {
	X              Matrix
	Gamma, Beta    []float32
	Slope, Epsilon float32
	// Normalise sets the mean and the reciprocal deviation, and NormGrad reads them.
	Mean, InvStd []float32
}

// loadNorm sets the terms of a band whose statistics are known.
func (c *Columns) loadNorm(n *Norm, col, cols int) {
	t := &c.terms
	for i := range cols {
		t[termMean][i], t[termScale][i], t[termBeta][i] = n.Mean[col+i], n.Gamma[col+i]*n.InvStd[col+i], n.Beta[col+i]
	}
}

// Normalise sets out to the result of a batch norm, and squares to the sums of the squared deviations.
func (c *Columns) Normalise(out *Matrix, squares []float32, n *Norm, from, to int) {
	t, x, rows := &c.terms, &n.X, float32(n.X.Rows)
	c.fill(termSlope, n.Slope)
	for col := from; col < to; col += bandCols {
		cols := min(bandCols, to-col)
		k := c.kernels(cols)
		c.run(k.sums, x, x, x, col, cols)
		for i := range cols {
			t[termMean][i] = t[termSum][i] / rows
		}
		c.run(k.squares, x, x, x, col, cols)
		for i, sum := range t[termSum][:cols] {
			squares[col+i], n.Mean[col+i] = sum, t[termMean][i]
			n.InvStd[col+i] = 1 / float32(math.Sqrt(float64(sum/rows+n.Epsilon)))
		}
		c.loadNorm(n, col, cols)
		c.run(k.activate, out, x, x, col, cols)
	}
}

// NormGrad takes dOut back through a batch norm. With g the gradient before the ReLU and x̂ the
// standardised input, dβ = Σ g, dγ = Σ g·x̂ and dx = γ/σ · (g − dβ/n − x̂·dγ/n).
func (c *Columns) NormGrad(dx *Matrix, dGamma, dBeta []float32, dOut *Matrix, n *Norm, from, to int) {
	t, x, rows := &c.terms, &n.X, float32(n.X.Rows)
	c.fill(termSlope, n.Slope)
	for col := from; col < to; col += bandCols {
		cols := min(bandCols, to-col)
		k := c.kernels(cols)
		c.loadNorm(n, col, cols)
		c.run(k.activateGrad, dx, x, dOut, col, cols)
		for i, invStd := range n.InvStd[col:][:cols] {
			dBeta[col+i], dGamma[col+i] = t[termSum][i], t[termDot][i]*invStd
			share := -t[termScale][i] / rows
			t[termShift][i], t[termTilt][i] = share*dBeta[col+i], share*invStd*dGamma[col+i]
		}
		c.run(k.normGrad, dx, x, x, col, cols)
	}
}
