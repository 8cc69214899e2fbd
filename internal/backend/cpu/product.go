package cpu

import (
	"slices"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// product compiles a group, of which op is the first.
func (c compiler) product(op backend.MatMul, g group) func() {
	p := kernel.Product{
		A: c.matrix(op.A), B: c.matrix(op.B), Bias: c.vector(op.Bias), Mask: c.matrix(g.mask),
		TransA: op.TransA, TransB: op.TransB, ReLU: op.ReLU, SparseA: op.SparseA,
		BF16: c.precision == backend.BF16 && !op.Exact,
	}
	if update, ok := g.update(); ok {
		p.C = kernel.Matrix{Rows: op.Out.Rows, Cols: op.Out.Cols}
		p.Then, p.Touched = c.adam(update)
	} else {
		p.C = c.matrix(op.Out)
		p.After, p.Touched = c.followers(op.Out, g.ops[1:])
	}
	if op.Training {
		return func() { c.multiplier.MultiplyAdaptively(p) }
	}
	return func() { c.multiplier.Multiply(p) }
}

// followers returns the work of some operations on a strip of a product's result, and
// the other matrices of that shape that they touch.
func (c compiler) followers(result backend.Matrix, ops []backend.Op) (all stripWork, touched []kernel.Matrix) {
	if len(ops) == 0 {
		return nil, nil
	}
	// Matrices are told apart by their memory, since a follower may work in place.
	works, seen := make([]stripWork, len(ops)), []*float32{&c.matrix(result).Data[0]}
	for i, op := range ops {
		switch op := op.(type) {
		case backend.Map:
			works[i] = c.mappingOfStrip(op)
		case backend.Reduce:
			works[i] = c.reduceColumns(op)
		case backend.BatchNorm:
			works[i] = c.batchNorm(op)
		case backend.BatchNormGrad:
			works[i] = c.batchNormGrad(op)
		}
		for _, m := range slices.Concat(op.Operands()) {
			if window := c.matrix(m); sameShape(m, result) && !slices.Contains(seen, &window.Data[0]) {
				seen, touched = append(seen, &window.Data[0]), append(touched, window)
			}
		}
	}
	return func(from, to, thread int) {
		for _, work := range works {
			work(from, to, thread)
		}
	}, touched
}
