package cluster

import (
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// blockRows is how many rows' inner products are held at once.
const blockRows = 192

var kernels = kernel.Best()

// SquaredDistance returns the square of the Euclidean distance between a and b.
func SquaredDistance(a, b []float32) float64 {
	var sum float64
	for j, x := range a {
		d := float64(x) - float64(b[j])
		sum += d * d
	}
	return sum
}

func squaredLengths(m matrix.Dense) []float32 {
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

// euclideanBias returns −|c|²/2 for each row c, since the nearest c to q has the largest q·c − |c|²/2.
func euclideanBias(m matrix.Dense) []float32 {
	bias := squaredLengths(m)
	kernels.Affine(bias, bias, -0.5, 0)
	return bias
}
