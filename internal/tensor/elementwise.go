package tensor

import "github.com/facetclust/facet/internal/backend"

// apply traces a function of t and other, which may be nil. An operand with one
// row or one column is repeated to the other's shape.
func (t *Tensor) apply(f backend.Func, other *Tensor, p, q float64) *Tensor {
	op := backend.Map{Func: f, A: t.m, P: float32(p), Q: float32(q)}
	rows, cols := t.Rows(), t.Cols()
	if other != nil {
		op.B = other.m
		rows, cols = max(rows, other.Rows()), max(cols, other.Cols())
		requireRepeats(op.A, rows, cols)
		requireRepeats(op.B, rows, cols)
	}
	out := t.graph.scratch(rows, cols)
	op.Out = out.m
	t.graph.emit(op)
	return out
}

// unary gives t, a function of x alone, the rule that turns its gradient into x's.
func (t *Tensor) unary(x *Tensor, rule func(grad *Tensor) *Tensor) *Tensor {
	return t.derive(func(grad *Tensor) { x.addGrad(func() *Tensor { return rule(grad) }) }, x)
}

// binary is unary for a function of a and b.
func (t *Tensor) binary(a, b *Tensor, ruleA, ruleB func(grad *Tensor) *Tensor) *Tensor {
	return t.derive(func(grad *Tensor) {
		a.addGrad(func() *Tensor { return ruleA(grad) })
		b.addGrad(func() *Tensor { return ruleB(grad) })
	}, a, b)
}

func unchanged(grad *Tensor) *Tensor { return grad }

// Add returns t + u. Here as in Sub, Mul and Div, an operand with one row or one
// column is repeated to the other's shape.
func (t *Tensor) Add(u *Tensor) *Tensor {
	return t.apply(backend.Add, u, 0, 0).binary(t, u, unchanged, unchanged)
}

// Sub returns t − u.
func (t *Tensor) Sub(u *Tensor) *Tensor {
	return t.apply(backend.Sub, u, 0, 0).binary(t, u, unchanged, (*Tensor).Neg)
}

// Mul returns the product of each pair of elements.
func (t *Tensor) Mul(u *Tensor) *Tensor {
	return t.apply(backend.Mul, u, 0, 0).binary(t, u, u.Mul, t.Mul)
}

// Div returns the quotient of each pair of elements.
func (t *Tensor) Div(u *Tensor) *Tensor {
	out := t.apply(backend.Div, u, 0, 0)
	return out.binary(t, u,
		func(grad *Tensor) *Tensor { return grad.Div(u) },
		func(grad *Tensor) *Tensor { return grad.Mul(out).Div(u.Neg()) })
}

// Affine returns t·scale + shift.
func (t *Tensor) Affine(scale, shift float64) *Tensor {
	if scale == 1 && shift == 0 {
		return t
	}
	return t.apply(backend.Affine, nil, scale, shift).unary(t, func(grad *Tensor) *Tensor { return grad.Scale(scale) })
}

// Scale returns t·factor.
func (t *Tensor) Scale(factor float64) *Tensor { return t.Affine(factor, 0) }

// Neg returns −t.
func (t *Tensor) Neg() *Tensor { return t.Scale(-1) }

// Square returns the square of each element.
func (t *Tensor) Square() *Tensor {
	return t.apply(backend.Mul, t, 0, 0).unary(t, func(grad *Tensor) *Tensor { return grad.Mul(t).Scale(2) })
}

// Exp returns the exponential of each element.
func (t *Tensor) Exp() *Tensor {
	out := t.apply(backend.Exp, nil, 0, 0)
	return out.unary(t, out.Mul)
}

// Log returns the natural logarithm of each element.
func (t *Tensor) Log() *Tensor {
	return t.apply(backend.Log, nil, 0, 0).unary(t, func(grad *Tensor) *Tensor { return grad.Div(t) })
}

// Sqrt returns the square root of each element.
func (t *Tensor) Sqrt() *Tensor {
	out := t.apply(backend.Sqrt, nil, 0, 0)
	return out.unary(t, func(grad *Tensor) *Tensor { return grad.Div(out.Scale(2)) })
}

// AtLeast returns max(t, floor). No gradient passes where the floor applies.
func (t *Tensor) AtLeast(floor float64) *Tensor {
	return t.apply(backend.Max, t.graph.Scalar(floor), 0, 0).unary(t, func(grad *Tensor) *Tensor {
		return grad.apply(backend.Gate, t, floor, 0)
	})
}

// LeakyReLU multiplies negative elements by slope.
func (t *Tensor) LeakyReLU(slope float64) *Tensor {
	gate := func(x *Tensor) *Tensor { return x.apply(backend.Gate, t, 0, slope) }
	out := gate(t)
	out.sparse = slope == 0
	return out.unary(t, gate)
}

// Softplus returns log(1 + eᵗ), without overflow.
func (t *Tensor) Softplus() *Tensor {
	shift := t.Detach().AtLeast(0)
	return t.Sub(shift).Exp().Add(shift.Neg().Exp()).Log().Add(shift)
}

// Sigmoid returns 1 / (1 + e⁻ᵗ).
func (t *Tensor) Sigmoid() *Tensor { return t.Neg().Softplus().Neg().Exp() }

// Dropout zeroes a share of the elements and scales the rest up, in training only.
func (t *Tensor) Dropout(rate float64) *Tensor {
	g := t.graph
	if g.mode != Training || rate == 0 {
		return t
	}
	mask := g.scratch(t.Rows(), t.Cols())
	g.emit(backend.DropMask{Out: mask.m, Seed: g.engine.noise.variable.Matrix, Stream: g.Masks, Rate: float32(rate)})
	g.Masks++
	return t.Mul(mask)
}

// Detach returns t's values, as a tensor that takes no gradient.
func (t *Tensor) Detach() *Tensor { return &Tensor{graph: t.graph, m: t.m} }
