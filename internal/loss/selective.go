package loss

import (
	"slices"

	"github.com/facetclust/facet/internal/tensor"
)

// SelectiveContrast is from Trosten et al., "Reconsidering Representation Alignment for Multi-view Clustering". A
// sample's loss is log Σ exp(s) over its negatives, less the mean s between two of its own codes, where s is a cosine
// over the temperature. Its negatives are the pairs of one of its codes with one of a sample whose likeliest cluster
// under q is another. The result is the mean over the samples, in which one without negatives counts 0.
func SelectiveContrast(codes []*tensor.Tensor, q *tensor.Tensor, temperature float64) *tensor.Tensor {
	const excluded = -1e9
	n, views := q.Rows(), len(codes)
	likeliest := q.RowMaxima().Sub(q.Detach()).Above(0).Affine(-1, 1)
	together := likeliest.DotT(likeliest).Above(0)
	exclusions := tensor.Join(slices.Repeat([]*tensor.Tensor{together.Scale(excluded)}, views)...)

	units, negatives := make([]*tensor.Tensor, views), make([]*tensor.Tensor, views)
	for v, code := range codes {
		units[v] = code.UnitRows()
	}
	all := tensor.Stack(units...).Scale(1 / temperature)
	var positives []*tensor.Tensor
	for v, unit := range units {
		negatives[v] = unit.DotT(all).Add(exclusions).LogSumExp()
		for _, earlier := range units[:v] {
			positives = append(positives, unit.Mul(earlier).RowSums())
		}
	}
	losses := tensor.Join(negatives...).LogSumExp().Sub(tensor.Join(positives...).RowMeans().Scale(1 / temperature))
	hasNegatives := together.RowSums().Affine(-1, float64(n)).Above(0)
	return losses.Mul(hasNegatives).Mean()
}
