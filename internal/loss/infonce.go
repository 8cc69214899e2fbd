package loss

import "github.com/facetclust/facet/internal/tensor"

// InfoNCE returns a column with a loss for each row i: log Σⱼ exp(sᵢⱼ) − sᵢᵢ,
// where s = abᵀ / temperature.
func InfoNCE(a, b *tensor.Tensor, temperature float64) *tensor.Tensor {
	a = a.Scale(1 / temperature)
	return a.DotT(b).LogSumExp().Sub(a.Mul(b).RowSums())
}

// PooledInfoNCE is log Σᵢⱼ exp(s with its diagonal set to 0), less the mean of
// s's diagonal, where s = abᵀ / temperature.
func PooledInfoNCE(a, b *tensor.Tensor, temperature float64) *tensor.Tensor {
	scores := a.DotT(b).Scale(1 / temperature)
	diagonal := scores.Mul(a.Graph().Identity(a.Rows()))
	pooled := scores.Sub(diagonal).LogSumExp().Transpose().LogSumExp()
	return pooled.Sub(diagonal.RowSums().Mean())
}
