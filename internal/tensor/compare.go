package tensor

import "github.com/facetclust/facet/internal/backend"

// The operations in this file choose among values, and so pass on no gradient.

// Above returns 1 where t is above the threshold, and 0 elsewhere.
func (t *Tensor) Above(threshold float64) *Tensor {
	return t.graph.Full(t.Rows(), t.Cols(), 1).apply(backend.Gate, t, threshold, 0)
}

// RowMaxima returns the largest element of each row, as one column.
func (t *Tensor) RowMaxima() *Tensor { return t.reduce(backend.Max, t.Rows(), 1) }

// Median returns the lower median of elements that are not negative, to within a millionth of their mean.
// It bisects, so that a device need not sort.
func (t *Tensor) Median() *Tensor {
	const halvings = 21
	t = t.Detach()
	// At most half of the elements are above twice their mean.
	low, step := t.graph.Scalar(0), t.Mean()
	for range halvings {
		tooLow := t.Sub(low.Add(step)).Above(0).Sum().Above(float64(t.Rows() * t.Cols() / 2))
		low, step = low.Add(step.Mul(tooLow)), step.Scale(0.5)
	}
	return low.Add(step)
}
