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
	var solution mat.Dense
	if err := solution.Solve(withRidge(gram, ridge), widen(targets)); err != nil {
		return matrix.Dense{}, err
	}
	return narrowed(&solution), nil
}

// Whitening holds rows whose scores have the identity as their covariance, and the logarithm of the determinant of the covariance that they undo.
type Whitening struct {
	Rows           matrix.Dense
	LogDeterminant float64
}

// Whiten undoes the covariance gram + ridge·I, by the inverse of its Cholesky factor.
func Whiten(gram matrix.Dense, ridge float64) (Whitening, error) {
	var factor mat.Cholesky
	if !factor.Factorize(mat.NewSymDense(gram.Rows, withRidge(gram, ridge).RawMatrix().Data)) {
		return Whitening{}, mat.ErrNotPSD
	}
	var inverse mat.TriDense
	err := inverse.InverseTri(factor.RawU())
	return Whitening{narrowed(inverse.T()), factor.LogDet()}, err
}

func withRidge(gram matrix.Dense, ridge float64) *mat.Dense {
	penalised := widen(gram)
	for i := range gram.Rows {
		penalised.Set(i, i, penalised.At(i, i)+ridge)
	}
	return penalised
}

func narrowed(m mat.Matrix) matrix.Dense {
	narrow := matrix.New(m.Dims())
	for i := range narrow.Rows {
		for j := range narrow.Cols {
			narrow.Row(i)[j] = float32(m.At(i, j))
		}
	}
	return narrow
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
