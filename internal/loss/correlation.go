package loss

import "github.com/facetclust/facet/internal/tensor"

// Correlation is the sum of the canonical correlations between the columns of a and as many of b: that of the singular
// values of T = Σaa^-½·Σab·Σbb^-½. Both Σaa and Σbb have the ridge on their diagonal, and a millionth of their trace.
//
// The gradient is the closed form of Andrew et al., "Deep Canonical Correlation Analysis". The roots and the
// singular vectors come from Newton and Schulz's iteration, which needs only products, and so runs on any device.
func Correlation(a, b *tensor.Tensor, ridge float64) *tensor.Tensor {
	a, b = a.Sub(a.ColumnMeans()), b.Sub(b.ColumnMeans())
	identity, scale := a.Graph().Identity(a.Cols()), 1/float64(a.Rows()-1)
	aa, bb, ab := a.TDot(a).Scale(scale), b.TDot(b).Scale(scale), a.TDot(b).Scale(scale)
	ra, rb := inverseRoot(aa.Detach(), identity, ridge), inverseRoot(bb.Detach(), identity, ridge)
	t := ra.Dot(ab.Detach()).Dot(rb)
	q := orthogonalFactor(t, identity)
	// This is linear in the covariances, with the same gradient. It is added and taken away, which leaves only that.
	within := aa.Mul(ra.Dot(t.DotT(q)).Dot(ra)).Add(bb.Mul(rb.Dot(q.TDot(t)).Dot(rb)))
	tangent := ab.Mul(ra.Dot(q).Dot(rb)).Sub(within.Scale(0.5)).Sum()
	return t.Mul(q).Sum().Add(tangent.Sub(tangent.Detach()))
}

// schulz returns (3·I − product) / 2.
func schulz(product, identity *tensor.Tensor) *tensor.Tensor {
	return identity.Scale(1.5).Sub(product.Scale(0.5))
}

// inverseRoot returns (covariance + ridge·I)^-½.
func inverseRoot(covariance, identity *tensor.Tensor, ridge float64) *tensor.Tensor {
	// The floor keeps every eigenvalue above float32's rounding. A round multiplies a small one by 2.25.
	const floor, rounds = 1e-6, 24
	trace := covariance.Mul(identity).Sum()
	bound := trace.Affine(1+floor, ridge)
	root, inverse := covariance.Add(identity.Mul(trace.Affine(floor, ridge))).Div(bound), identity
	for range rounds {
		step := schulz(inverse.Dot(root), identity)
		root, inverse = root.Dot(step), step.Dot(inverse)
	}
	return inverse.Div(bound.Sqrt())
}

// orthogonalFactor returns U·Vᵀ for t = U·D·Vᵀ, whose singular values are at most 1.
func orthogonalFactor(t, identity *tensor.Tensor) *tensor.Tensor {
	// A round multiplies a small singular value by 1.5, so these bring 0.0001 to 1.
	const rounds = 28
	for range rounds {
		t = t.Dot(schulz(t.TDot(t), identity))
	}
	return t
}
