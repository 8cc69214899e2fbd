package loss

import "github.com/facetclust/facet/internal/tensor"

// The terms of Kampffmeyer et al., "Deep Divergence-Based Approach to Clustering".

// GaussianKernel returns exp(−d² / 2σ²) for every two rows, where σ² is the given share of the median of all d².
func GaussianKernel(h *tensor.Tensor, share float64) *tensor.Tensor {
	const leastVariance = 1e-9
	lengths := h.Square().RowSums()
	across := h.Graph().Scalar(1).DotT(lengths)
	squares := h.DotT(h).Scale(-2).Add(lengths).Add(across).AtLeast(0)
	return squares.Div(squares.Median().Scale(share).AtLeast(leastVariance).Scale(-2)).Exp()
}

// Overlap is the mean over every two columns a and b of aᵀKb / √(aᵀKa·bᵀKb). It falls as the
// Cauchy-Schwarz divergence between the clusters, whose memberships the columns are, rises.
func Overlap(memberships, kernel *tensor.Tensor) *tensor.Tensor {
	const emptied = 1e-9
	smoothed := kernel.Dot(memberships)
	norms := memberships.Mul(smoothed).ColumnSums().AtLeast(emptied).Sqrt()
	return meanOffDiagonal(memberships.Div(norms).TDot(smoothed.Div(norms)))
}

// SharedAssignment is the mean over every two rows of their inner product.
func SharedAssignment(q *tensor.Tensor) *tensor.Tensor { return meanOffDiagonal(q.DotT(q)) }

// CornerCloseness returns exp(−|qᵢ − eⱼ|²) for each row qᵢ and each corner eⱼ of the simplex.
func CornerCloseness(q *tensor.Tensor) *tensor.Tensor {
	return q.Affine(2, -1).Sub(q.Square().RowSums()).Exp()
}

func meanOffDiagonal(square *tensor.Tensor) *tensor.Tensor {
	n := square.Rows()
	return square.Mul(offDiagonal(square.Graph(), n)).Sum().Scale(1 / float64(n*(n-1)))
}
