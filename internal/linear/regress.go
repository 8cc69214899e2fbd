package linear

import (
	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/matrix"
)

// Regress returns the W that minimises |xW − y|² + ridge·|W|².
func (m *Multiplier) Regress(x, y matrix.Dense, ridge float64) (matrix.Dense, error) {
	if x.Rows == 0 {
		return matrix.New(x.Cols, y.Cols), nil
	}
	return Solve(m.AtB(x, x), ridge, m.AtB(x, y))
}

// Solve returns the W for which (gram + ridge·I)·W = targets. It computes in float64.
func Solve(gram matrix.Dense, ridge float64, targets matrix.Dense) (matrix.Dense, error) {
	penalised := widen(gram)
	for i := range gram.Rows {
		penalised.Set(i, i, penalised.At(i, i)+ridge)
	}
	var solution mat.Dense
	if err := solution.Solve(penalised, widen(targets)); err != nil {
		return matrix.Dense{}, err
	}
	weights := matrix.New(targets.Dims())
	for i, w := range solution.RawMatrix().Data {
		weights.Data[i] = float32(w)
	}
	return weights, nil
}

func widen(m matrix.Dense) *mat.Dense {
	data := make([]float64, len(m.Data))
	for i, x := range m.Data {
		data[i] = float64(x)
	}
	return mat.NewDense(m.Rows, m.Cols, data)
}

// Centre moves each column to a mean of 0, in place, and returns the means.
func Centre(m matrix.Dense) []float32 {
	sums, means := make([]float64, m.Cols), make([]float32, m.Cols)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			sums[j] += float64(x)
		}
	}
	for j, sum := range sums {
		means[j] = float32(sum / float64(max(m.Rows, 1)))
	}
	for i := range m.Rows {
		kernels.Sub(m.Row(i), m.Row(i), means)
	}
	return means
}
