package linear

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/matrix"
)

// Regression finds the W that minimises |xW − y|² + ridge·|W|², for one x and any y. It computes in float32, so the ridge must outweigh that rounding.
type Regression struct {
	x, gram matrix.Dense
	within  Whitening
}

// NewRegression does the work that does not depend on y.
func (m *Multiplier) NewRegression(x matrix.Dense, ridge float64) (r Regression, err error) {
	r = Regression{x: x, gram: matrix.New(x.Cols, x.Cols)}
	if x.Rows > 0 {
		r.gram = m.AtB(x, x)
	}
	r.within, err = Whiten(r.gram, ridge)
	return r, err
}

// Onto returns the weights that predict y.
func (r Regression) Onto(m *Multiplier, y matrix.Dense) matrix.Dense {
	if y.Rows == 0 {
		return matrix.New(r.x.Cols, y.Cols)
	}
	return m.AtB(r.within.Rows, m.AB(r.within.Rows, m.AtB(r.x, y)))
}

// Squares sums those of what some weights predict.
func (r Regression) Squares(m *Multiplier, weights matrix.Dense) float64 {
	return max(Dot(weights.Data, m.AB(r.gram, weights).Data), 0)
}

// Solve and Whiten call LAPACK, since package mat would also estimate the condition, which for a small matrix takes longest.

// Solve returns the W for which (gram + ridge·I)·W = targets. It computes in float64.
func Solve(gram matrix.Dense, ridge float64, targets matrix.Dense) (matrix.Dense, error) {
	factors, solution, pivots := withRidge(gram, ridge).RawMatrix(), widen(targets), make([]int, gram.Rows)
	if !lapack64.Getrf(factors, pivots) {
		return matrix.Dense{}, mat.ErrSingular
	}
	lapack64.Getrs(blas.NoTrans, factors, solution.RawMatrix(), pivots)
	narrow := matrix.New(targets.Dims())
	for i, x := range solution.RawMatrix().Data {
		if !(math.Abs(x) <= math.MaxFloat32) {
			return matrix.Dense{}, mat.ErrSingular
		}
		narrow.Data[i] = float32(x)
	}
	return narrow, nil
}

// Whitening holds rows whose scores have the identity as their covariance, and the logarithm of the determinant of the covariance that they undo.
type Whitening struct {
	Rows           matrix.Dense
	LogDeterminant float64
}

// Whiten undoes the covariance gram + ridge·I, by the inverse of its Cholesky factor.
func Whiten(gram matrix.Dense, ridge float64) (w Whitening, _ error) {
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: gram.Rows, Stride: gram.Rows, Data: withRidge(gram, ridge).RawMatrix().Data})
	if !ok || !lapack64.Trtri(factor) {
		return w, mat.ErrNotPSD
	}
	w.Rows = matrix.New(gram.Dims())
	for i := range factor.N {
		w.LogDeterminant -= 2 * math.Log(factor.Data[i*factor.N+i])
		for j := i; j < factor.N; j++ {
			w.Rows.Data[j*factor.N+i] = float32(factor.Data[i*factor.N+j])
		}
	}
	return w, nil
}

func withRidge(gram matrix.Dense, ridge float64) *mat.Dense {
	penalised := widen(gram)
	for i := range gram.Rows {
		penalised.Set(i, i, penalised.At(i, i)+ridge)
	}
	return penalised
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
