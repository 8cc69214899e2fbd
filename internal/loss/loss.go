// Package loss holds the terms of the methods' losses, one short function each.
// Each returns a 1×1 tensor, unless it says otherwise.
package loss

import "github.com/facetclust/facet/internal/tensor"

// MSE is the mean over all elements of the squared difference.
func MSE(a, b *tensor.Tensor) *tensor.Tensor { return a.Sub(b).Square().Mean() }

// VarianceHinge is the mean over columns of max(0, 1 − √(unbiased variance + 1e-4)).
func VarianceHinge(z *tensor.Tensor) *tensor.Tensor {
	squares := z.Sub(z.ColumnMeans()).Square().ColumnSums()
	deviation := squares.Affine(1/float64(z.Rows()-1), 1e-4).Sqrt()
	return deviation.Affine(-1, 1).AtLeast(0).Mean()
}

// CrossEntropy is −Σ targets·log softmax(logits). One row of targets serves every
// row of logits. For a mean, scale the targets to sum to 1 over all rows.
func CrossEntropy(logits, targets *tensor.Tensor) *tensor.Tensor {
	return logits.LogSumExp().Sub(logits).Mul(targets).Sum()
}

// BinaryCrossEntropy is the mean loss of logits whose label is the same for all.
func BinaryCrossEntropy(logits *tensor.Tensor, label bool) *tensor.Tensor {
	if label {
		logits = logits.Neg()
	}
	return logits.Softplus().Mean()
}

// MutualInformation is Σ P·((α+1)(log Pᵢ + log Pⱼ) − log P), where P is aᵀb made
// symmetric and scaled to sum 1, and Pᵢ and Pⱼ are its marginals.
func MutualInformation(a, b *tensor.Tensor, alpha float64) *tensor.Tensor {
	const tiny = 0x1p-52
	joint := a.TDot(b)
	joint = joint.Add(joint.Transpose())
	joint = joint.Div(joint.Sum())
	marginals := joint.RowSums().AtLeast(tiny).Log().Add(joint.ColumnSums().AtLeast(tiny).Log())
	joint = joint.AtLeast(tiny)
	return joint.Mul(marginals.Scale(alpha + 1).Sub(joint.Log())).Sum()
}
