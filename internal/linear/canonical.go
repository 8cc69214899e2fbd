package linear

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/matrix"
)

// Canonical is a regularised canonical correlation analysis of two views or more.
type Canonical struct {
	// Correlations falls from the first direction. With over two views, it is a mean over their pairs.
	Correlations []float64
	// Directions has a matrix for each view, with a row for each of its columns and a column for each correlation.
	Directions []matrix.Dense
}

var errNoEigenvectors = errors.New("the eigenvectors did not converge: look for extreme values in the data")

// Canonical returns the count leading solutions w of C·w = ρ·(views−1)·B·w, or all if there are fewer. C holds
// the covariances between the centred views, and B each view's own, with its ridge on the diagonal. The ridges must be
// above 0. Each w has wᵀ·B·w = views. For two views this is Hotelling's analysis, and for more it is Kettenring's MAXVAR.
func (m *Multiplier) Canonical(ctx context.Context, centred []matrix.Dense, ridges []float64, count int) (Canonical, error) {
	starts, whiteners := make([]int, len(centred)+1), make([]*mat.Dense, len(centred))
	covariance := func(a, b int) *mat.Dense {
		c := widen(m.AtB(centred[a], centred[b]))
		c.Scale(1/float64(max(centred[a].Rows-1, 1)), c)
		return c
	}
	for v, view := range centred {
		starts[v+1] = starts[v] + view.Cols
		var err error
		if whiteners[v], err = inverseRoot(covariance(v, v), ridges[v]); err != nil {
			return Canonical{}, err
		}
	}
	size := starts[len(centred)]
	// Only the upper triangle is read.
	between := mat.NewDense(size, size, nil)
	for b := range centred {
		for a := range b {
			if err := ctx.Err(); err != nil {
				return Canonical{}, err
			}
			between.Slice(starts[a], starts[a+1], starts[b], starts[b+1]).(*mat.Dense).Product(whiteners[a], covariance(a, b), whiteners[b])
		}
	}
	values, vectors, err := eigen(between)
	if err != nil {
		return Canonical{}, err
	}
	count = min(count, size)
	var found Canonical
	for c := range count {
		found.Correlations = append(found.Correlations, values[size-1-c]/float64(len(centred)-1))
	}
	for v, view := range centred {
		var rising mat.Dense
		rising.Mul(whiteners[v], vectors.Slice(starts[v], starts[v+1], size-count, size))
		directions := matrix.New(view.Cols, count)
		for j := range view.Cols {
			for c := range count {
				directions.Row(j)[c] = float32(rising.At(j, count-1-c) * math.Sqrt(float64(len(centred))))
			}
		}
		found.Directions = append(found.Directions, directions)
	}
	return found, nil
}

// inverseRoot returns (c + ridge·I)^-½.
func inverseRoot(c *mat.Dense, ridge float64) (*mat.Dense, error) {
	values, vectors, err := eigen(c)
	if err != nil {
		return nil, err
	}
	var scaled, root mat.Dense
	scaled.Apply(func(_, j int, x float64) float64 { return x / math.Sqrt(max(values[j], 0)+ridge) }, vectors)
	root.Mul(&scaled, vectors.T())
	return &root, nil
}

// eigen decomposes the symmetric matrix that has c's upper triangle. The smallest value comes first, and each vector is a column.
func eigen(c *mat.Dense) ([]float64, *mat.Dense, error) {
	var decomposition mat.EigenSym
	if raw := c.RawMatrix(); !decomposition.Factorize(mat.NewSymDense(raw.Rows, raw.Data), true) {
		return nil, nil, errNoEigenvectors
	}
	var vectors mat.Dense
	decomposition.VectorsTo(&vectors)
	return decomposition.Values(nil), &vectors, nil
}
