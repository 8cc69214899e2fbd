package cpu

import (
	"math"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// fetchAhead prefetches a later row of a strip, whose pieces are too short for the hardware to follow.
func (c compiler) fetchAhead(row, from, to int, matrices ...*kernel.Matrix) {
	const ahead = 4
	for _, m := range matrices {
		if row+ahead < m.Rows {
			c.kernels.Prefetch(m.Row(row + ahead)[from:to])
		}
	}
}

func (c compiler) batchNorm(op backend.BatchNorm) func() {
	k, x, out := c.kernels, c.matrix(op.X), c.matrix(op.Out)
	means, invStds, gammas, betas := c.vector(op.Mean), c.vector(op.InvStd), c.vector(op.Gamma), c.vector(op.Beta)
	runningMean, runningVar := c.vector(op.RunningMean), c.vector(op.RunningVar)
	n, spare := float32(x.Rows), c.spareRows(2*stripCols)
	return c.eachStrip(op.X, func(from, to, thread int) {
		mean, squares, scale := means[from:to], spare[thread][:to-from], spare[thread][stripCols:]
		clear(mean)
		for row := range x.Rows {
			c.fetchAhead(row, from, to, &x, &out)
			k.Add(mean, mean, x.Row(row)[from:])
		}
		k.Affine(mean, mean, 1/n, 0)
		clear(squares)
		for row := range x.Rows {
			centred := out.Row(row)[from:to]
			k.Sub(centred, x.Row(row)[from:], mean)
			k.MulAdd(squares, centred, centred, squares)
		}
		for i, sum := range squares {
			col := from + i
			invStds[col] = float32(1 / math.Sqrt(float64(sum/n)+backend.NormEpsilon))
			scale[i] = gammas[col] * invStds[col]
			runningMean[col] += backend.NormMomentum * (mean[i] - runningMean[col])
			runningVar[col] += backend.NormMomentum * (sum/(n-1) - runningVar[col])
		}
		for row := range x.Rows {
			y := out.Row(row)[from:to]
			k.MulAdd(y, y, scale, betas[from:])
			k.Gate(y, y, y, 0, op.Slope)
		}
	})
}

// batchNormGrad takes g, the gradient before the ReLU, and the standardised input x̂,
// to dβ = Σ g, dγ = Σ g·x̂ and dx = γ/σ · (g − dβ/n − x̂·dγ/n).
func (c compiler) batchNormGrad(op backend.BatchNormGrad) func() {
	k, x, out, dOut, dx := c.kernels, c.matrix(op.Of.X), c.matrix(op.Of.Out), c.matrix(op.DOut), c.matrix(op.DX)
	means, invStds, gammas := c.vector(op.Of.Mean), c.vector(op.Of.InvStd), c.vector(op.Of.Gamma)
	dGammas, dBetas := c.vector(op.DGamma), c.vector(op.DBeta)
	n, spare := float32(x.Rows), c.spareRows(4*stripCols)
	return c.eachStrip(op.DX, func(from, to, thread int) {
		mean, dGamma, dBeta := means[from:to], dGammas[from:to], dBetas[from:to]
		centred, scale := spare[thread][:to-from], spare[thread][stripCols:]
		shift, tilt := spare[thread][2*stripCols:], spare[thread][3*stripCols:]
		clear(dGamma)
		clear(dBeta)
		for row := range x.Rows {
			c.fetchAhead(row, from, to, &x, &out, &dOut, &dx)
			g := dx.Row(row)[from:to]
			k.Gate(g, dOut.Row(row)[from:], out.Row(row)[from:], 0, op.Of.Slope)
			k.Add(dBeta, dBeta, g)
			k.Sub(centred, x.Row(row)[from:], mean)
			k.MulAdd(dGamma, g, centred, dGamma)
		}
		for i, invStd := range invStds[from:to] {
			dGamma[i] *= invStd
			scale[i] = gammas[from+i] * invStd
			shift[i], tilt[i] = -scale[i]*dBeta[i]/n, -scale[i]*invStd*dGamma[i]/n
		}
		for row := range x.Rows {
			g := dx.Row(row)[from:to]
			k.Sub(centred, x.Row(row)[from:], mean)
			k.MulAdd(g, g, scale, shift)
			k.MulAdd(g, centred, tilt, g)
		}
	})
}
