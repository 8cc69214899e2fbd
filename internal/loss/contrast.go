package loss

import (
	"math"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// Negatives says which other items an item is pushed away from.
type Negatives string

// The choices of negatives.
const (
	BothSides Negatives = "both"
	OwnSide   Negatives = "own"
	OtherSide Negatives = "other"
)

// Contrast compares two sides of n items, where item i of one side is the partner
// of item i of the other. Its loss is the mean over the 2n items of
// log Σ exp(s to the partner and the negatives) − s to the partner,
// where s is a dot product over the temperature. One Contrast serves many pairs of sides.
type Contrast struct {
	temperature float64
	// exclusions is added to the 2n×2n logits, after factors, if any, multiplies them.
	exclusions, factors *tensor.Tensor
}

// maxClusters bounds the 2k×2k matrices of Contrast.Clusters.
const maxClusters = 4096

// CheckClusters refuses more clusters than a Contrast can compare.
func CheckClusters(k int) error {
	if k > maxClusters {
		return fault.Limit.Errorf("this method compares every two clusters, so it takes at most %d, not %d; ask for fewer, or use %v",
			maxClusters, k, fault.Field("Config.Method").Is("gcfagg"))
	}
	return nil
}

// NewContrast returns a contrast between sides of n items.
func NewContrast(g *tensor.Graph, n int, temperature float64, negatives Negatives) Contrast {
	const excluded = -1e30
	exclusions := matrix.New(2*n, 2*n)
	for i := range 2 * n {
		row := exclusions.Row(i)
		for j := range row {
			if own := (i < n) == (j < n); own && negatives == OtherSide || !own && negatives == OwnSide {
				row[j] = excluded
			}
		}
		row[i], row[(i+n)%(2*n)] = excluded, 0
	}
	return Contrast{temperature: temperature, exclusions: g.Constant(exclusions)}
}

// GuidedBy multiplies the logit of each negative pair of items i, j by 1 − Sᵢⱼ.
func (c Contrast) GuidedBy(structure *tensor.Tensor) Contrast {
	factors := structure.Mul(offDiagonal(structure.Graph(), structure.Rows())).Affine(-1, 1)
	half := tensor.Join(factors, factors)
	c.factors = tensor.Stack(half, half)
	return c
}

// Rows contrasts the rows of a with those of b.
func (c Contrast) Rows(a, b *tensor.Tensor) *tensor.Tensor {
	items := tensor.Stack(a, b)
	return c.of(items.Scale(1/c.temperature).DotT(items), a.Mul(b).RowSums())
}

// Clusters contrasts the unit columns of two soft assignments, and adds the imbalance of each.
func (c Contrast) Clusters(qa, qb *tensor.Tensor) *tensor.Tensor {
	a, b := qa.UnitColumns(), qb.UnitColumns()
	items := tensor.Join(a, b)
	return c.of(items.Scale(1/c.temperature).TDot(items), a.Mul(b).ColumnSums()).Add(imbalance(qa)).Add(imbalance(qb))
}

func (c Contrast) of(logits, partnerProducts *tensor.Tensor) *tensor.Tensor {
	if c.factors != nil {
		logits = logits.Mul(c.factors)
	}
	return logits.Add(c.exclusions).LogSumExp().Mean().Sub(partnerProducts.Mean().Scale(1 / c.temperature))
}

// imbalance is log k + Σ p log p, where p holds the column means of q.
func imbalance(q *tensor.Tensor) *tensor.Tensor {
	// The floor gives a cluster that has emptied the limit of p log p, and not NaN.
	p := q.ColumnMeans().AtLeast(1e-30)
	return p.Mul(p.Log()).Sum().Affine(1, math.Log(float64(q.Cols())))
}

// SpectralContrast returns a column with a loss for each row i:
// −2·sᵢᵢ/n + Σ_{j≠i} sᵢⱼ²·(1 − Sᵢⱼ) / (n(n−1)), where s = abᵀ once rows longer than √3
// are shrunk to that length. A nil structure is S = 0.
func SpectralContrast(a, b, structure *tensor.Tensor) *tensor.Tensor {
	shrink := func(x *tensor.Tensor) *tensor.Tensor {
		return x.Div(x.Square().RowSums().Scale(1.0 / 3).AtLeast(1).Sqrt())
	}
	a, b = shrink(a), shrink(b)
	repulsion := a.DotT(b).Square().Mul(offDiagonal(a.Graph(), a.Rows()))
	if structure != nil {
		repulsion = repulsion.Mul(structure.Affine(-1, 1))
	}
	n := float64(a.Rows())
	return repulsion.RowSums().Scale(1 / (n * (n - 1))).Sub(a.Mul(b).RowSums().Scale(2 / n))
}

func offDiagonal(g *tensor.Graph, n int) *tensor.Tensor { return g.Identity(n).Affine(-1, 1) }
