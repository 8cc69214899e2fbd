package linear

import (
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// SquaredLengths returns the squared length of each row.
func SquaredLengths(m matrix.Dense) []float32 {
	lengths := make([]float32, m.Rows)
	for i := range lengths {
		var sum float32
		for _, x := range m.Row(i) {
			sum += x * x
		}
		lengths[i] = sum
	}
	return lengths
}

// EuclideanBias returns −|c|²/2 for each row c, since the nearest c to q has the largest q·c − |c|²/2.
func EuclideanBias(m matrix.Dense) []float32 {
	bias := SquaredLengths(m)
	kernel.Best().Affine(bias, bias, -0.5, 0)
	return bias
}
