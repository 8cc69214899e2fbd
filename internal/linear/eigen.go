package linear

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/matrix"
)

// Operator applies a symmetric matrix to each row of vectors.
type Operator func(vectors matrix.Dense) (matrix.Dense, error)

// RandomBasis returns count orthonormal rows of the given size. A count of size
// or more gives the identity, with which Ritz is exact.
func RandomBasis(count, size int, random *rand.Rand) matrix.Dense {
	basis := matrix.New(min(count, size), size)
	if count >= size {
		for i := range size {
			basis.Row(i)[i] = 1
		}
		return basis
	}
	for i := range basis.Data {
		basis.Data[i] = float32(random.NormFloat64())
	}
	orthonormalise(basis)
	return basis
}

// Iterate is subspace iteration: each round turns the basis further towards the
// eigenvectors whose eigenvalues are largest in size. Rows past the operator's
// rank may become zeros.
func Iterate(operator Operator, basis matrix.Dense, rounds int) (matrix.Dense, error) {
	if basis.Rows == basis.Cols {
		return basis, nil
	}
	for range rounds {
		var err error
		if basis, err = operator(basis); err != nil {
			return matrix.Dense{}, err
		}
		orthonormalise(basis)
	}
	return basis, nil
}

// Ritz returns the best approximations to eigenvalues and eigenvectors that lie
// within an orthonormal basis. The largest comes first, and each vector is a row.
func (m *Multiplier) Ritz(operator Operator, basis matrix.Dense) ([]float64, matrix.Dense, error) {
	image, err := operator(basis)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	count, products := basis.Rows, m.ABt(basis, image)
	negated := mat.NewSymDense(count, nil) // Since gonum puts the smallest first.
	for i := range count {
		for j := i; j < count; j++ {
			negated.SetSym(i, j, -float64(products.Row(i)[j]+products.Row(j)[i])/2)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(negated, true) {
		return nil, matrix.Dense{}, errNoEigenvectors
	}
	var columns mat.Dense
	eigen.VectorsTo(&columns)
	values, rotation := eigen.Values(nil), matrix.New(count, count)
	for i := range count {
		values[i] = -values[i]
		for j := range count {
			rotation.Row(i)[j] = float32(columns.At(j, i))
		}
	}
	return values, m.AB(rotation, basis), nil
}

// orthonormalise is classical Gram-Schmidt on the rows. A row that loses most of its
// length is left with rounding errors along the earlier ones, and so goes round
// again. If that halves it too, it depends on them, and is cleared (Kahan's rule).
func orthonormalise(rows matrix.Dense) {
	numbers, parts, scratch := make([]int32, rows.Rows), make([]float32, rows.Rows), make([]float32, 1024)
	for i := range rows.Rows {
		row := rows.Row(i)
		numbers[i] = int32(i)
		keepsHalf := func() bool {
			Normalise(row)
			for earlier := range i {
				parts[earlier] = -quickDot(row, rows.Row(earlier), scratch)
			}
			kernels.AddRows(row, rows.Data, numbers[:i], parts)
			return Length(row) > 0.5
		}
		if first := keepsHalf(); !first && !keepsHalf() {
			clear(row)
		}
		Normalise(row)
	}
}

// Randomised PCA follows SpareAxes more than it keeps, for powerRounds passes over the rows.
const (
	SpareAxes   = 16
	powerRounds = 4
)

// Leading returns the count largest eigenvalues of a covariance of the given size, or all if
// there are fewer, and their eigenvectors as rows. The method is that of Halko, Martinsson and Tropp,
// "Finding Structure with Randomness".
func (m *Multiplier) Leading(covariance Operator, count, size int, random *rand.Rand) ([]float64, matrix.Dense, error) {
	return m.LeadingFrom(covariance, count, RandomBasis(count+SpareAxes, size, random))
}

// LeadingFrom is Leading from the given random rows, which must be the identity if they are square.
func (m *Multiplier) LeadingFrom(covariance Operator, count int, start matrix.Dense) ([]float64, matrix.Dense, error) {
	basis, err := Iterate(covariance, start, powerRounds)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	variances, axes, err := m.Ritz(covariance, basis)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	count = min(count, start.Cols)
	return variances[:count], axes.Slice(0, count), nil
}

// Covariance returns the operator of some centred rows' covariance.
func (m *Multiplier) Covariance(ctx context.Context, centred matrix.Dense) Operator {
	return func(axes matrix.Dense) (matrix.Dense, error) {
		image := m.AB(m.ABt(axes, centred), centred)
		Scale(image.Data, 1/float64(centred.Rows))
		return image, ctx.Err()
	}
}
