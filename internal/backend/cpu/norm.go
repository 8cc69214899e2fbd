package cpu

import (
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

func (c compiler) norm(op backend.BatchNorm) *kernel.Norm {
	return &kernel.Norm{
		X: c.matrix(op.X), Gamma: c.vector(op.Gamma), Beta: c.vector(op.Beta),
		Slope: op.Slope, Epsilon: backend.NormEpsilon, Mean: c.vector(op.Mean), InvStd: c.vector(op.InvStd),
	}
}

func (c compiler) batchNorm(op backend.BatchNorm) stripWork {
	norm, out, squares := c.norm(op), c.matrix(op.Out), kernel.Alloc(op.X.Cols)
	runningMean, runningVar, freedom := c.vector(op.RunningMean), c.vector(op.RunningVar), float32(op.X.Rows-1)
	return func(from, to, thread int) {
		c.columns[thread].Normalise(&out, squares, norm, from, to)
		for col := from; col < to; col++ {
			runningMean[col] += backend.NormMomentum * (norm.Mean[col] - runningMean[col])
			runningVar[col] += backend.NormMomentum * (squares[col]/freedom - runningVar[col])
		}
	}
}

func (c compiler) batchNormGrad(op backend.BatchNormGrad) stripWork {
	norm, dOut, dx := c.norm(op.Of), c.matrix(op.DOut), c.matrix(op.DX)
	dGamma, dBeta := c.vector(op.DGamma), c.vector(op.DBeta)
	return func(from, to, thread int) { c.columns[thread].NormGrad(&dx, dGamma, dBeta, &dOut, norm, from, to) }
}
