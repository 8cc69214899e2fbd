package loss

import "github.com/facetclust/facet/internal/tensor"

// InfoNCE returns a column with a loss for each row i: log Σⱼ exp(sᵢⱼ) − sᵢᵢ,
// where s = abᵀ / temperature.
func InfoNCE(a, b *tensor.Tensor, temperature float64) *tensor.Tensor {
	a = a.Scale(1 / temperature)
	return a.DotT(b).LogSumExp().Sub(a.Mul(b).RowSums())
}
