package tensor

import "github.com/facetclust/facet/internal/backend"

// Dot returns the matrix product t·u. Like DotT and TDot, it is always in float32.
func (t *Tensor) Dot(u *Tensor) *Tensor { return product(t, u, false, false, true) }

// DotT returns t·uᵀ.
func (t *Tensor) DotT(u *Tensor) *Tensor { return product(t, u, false, true, true) }

// TDot returns tᵀ·u.
func (t *Tensor) TDot(u *Tensor) *Tensor { return product(t, u, true, false, true) }

// narrowestRounded is the least width of a layer that may be rounded to bfloat16. Less would save little.
const narrowestRounded = 128

// Mix returns t·u, or t·uᵀ if transposed is set, in the device's precision if all three of its
// dimensions are wide. It is for products inside a network, where Dot is for those of a loss.
func (t *Tensor) Mix(u *Tensor, transposed bool) *Tensor {
	return product(t, u, false, transposed, t.graph.Exact || min(t.Rows(), u.Rows(), u.Cols()) < narrowestRounded)
}

// Linear returns t·weightᵀ + bias, through a ReLU if asked, in the device's precision if the layer is wide.
func (t *Tensor) Linear(weight, bias *Tensor, relu bool) *Tensor {
	g := t.graph
	// What takes no gradient is data, whose differences may lie in its last digits.
	exact := g.Exact || !t.needsGrad() || min(weight.Rows(), weight.Cols()) < narrowestRounded
	requireShape(bias.m, 1, weight.Rows())
	out := g.matMul(backend.MatMul{A: t.m, B: weight.m, TransB: true, Bias: bias.m, ReLU: relu, SparseA: t.sparse, Exact: exact})
	out.sparse = relu
	return out.derive(func(grad *Tensor) {
		if relu {
			grad = grad.apply(backend.Gate, out, 0, 0)
		}
		t.addGrad(func() *Tensor { return product(grad, weight, false, false, exact) })
		bias.addGrad(func() *Tensor { return grad })
		// Last, so that a device can fuse it with the weight's update.
		weight.addGrad(func() *Tensor { return product(grad, t, true, false, exact) })
	}, t, weight, bias)
}

func product(a, b *Tensor, transA, transB, exact bool) *Tensor {
	out := a.graph.matMul(backend.MatMul{A: a.m, B: b.m, TransA: transA, TransB: transB, SparseA: a.sparse, Exact: exact})
	return out.binary(a, b, func(grad *Tensor) *Tensor {
		if transA {
			return product(b, grad, transB, true, exact)
		}
		return product(grad, b, false, !transB, exact)
	}, func(grad *Tensor) *Tensor {
		if transB {
			return product(grad, a, true, transA, exact)
		}
		return product(a, grad, !transA, false, exact)
	})
}

func (g *Graph) matMul(op backend.MatMul) *Tensor {
	rows, depth := op.A.Rows, op.A.Cols
	if op.TransA {
		rows, depth = depth, rows
	}
	cols := op.B.Cols
	if op.TransB {
		cols = op.B.Rows
		requireShape(op.B, cols, depth)
	} else {
		requireShape(op.B, depth, cols)
	}
	out := g.scratch(rows, cols)
	op.Out, op.Training = out.m, g.mode == Training
	g.emit(op)
	return out
}
