package tensor

import "github.com/facetclust/facet/internal/backend"

// BatchNorm standardises each column, applies gamma and beta, and then a leaky
// ReLU. Training uses the batch's statistics and moves the running ones, which
// serve inference.
func (t *Tensor) BatchNorm(gamma, beta *Tensor, runningMean, runningVar *Variable, slope float64) *Tensor {
	g := t.graph
	if g.mode != Training {
		deviation := g.Read(runningVar).Affine(1, backend.NormEpsilon).Sqrt()
		return t.Sub(g.Read(runningMean)).Mul(gamma.Div(deviation)).Add(beta).LeakyReLU(slope)
	}
	rows, cols := t.Rows(), t.Cols()
	out := g.scratch(rows, cols)
	op := backend.BatchNorm{
		Out: out.m, Mean: g.scratch(1, cols).m, InvStd: g.scratch(1, cols).m,
		RunningMean: runningMean.Matrix, RunningVar: runningVar.Matrix,
		X: t.m, Gamma: gamma.m, Beta: beta.m, Slope: float32(slope),
	}
	g.emit(op)
	return out.derive(func(grad *Tensor) {
		dx, dGamma, dBeta := g.scratch(rows, cols), g.scratch(1, cols), g.scratch(1, cols)
		g.emit(backend.BatchNormGrad{DX: dx.m, DGamma: dGamma.m, DBeta: dBeta.m, DOut: grad.m, Of: op})
		t.addGrad(func() *Tensor { return dx })
		gamma.addGrad(func() *Tensor { return dGamma })
		beta.addGrad(func() *Tensor { return dBeta })
	}, t, gamma, beta)
}

// LayerNorm standardises each row, and applies gamma and beta.
func (t *Tensor) LayerNorm(gamma, beta *Tensor) *Tensor {
	x := t.Detach()
	centred := x.Sub(x.RowMeans())
	deviation := centred.Square().RowMeans().Affine(1, backend.NormEpsilon).Sqrt()
	standard := centred.Div(deviation)
	standard.unary(t, func(grad *Tensor) *Tensor {
		return grad.Sub(grad.RowMeans()).Sub(standard.Mul(grad.Mul(standard).RowMeans())).Div(deviation)
	})
	return standard.Mul(gamma).Add(beta)
}
