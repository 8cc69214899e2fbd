package linear

import (
	"context"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

var kernels = kernel.Best()

// AddRows adds to dst the given rows of b, each times its factor. It is one row of a sparse matrix times b.
func (m *Multiplier) AddRows(dst []float32, b matrix.Dense, rows []int32, factors []float32) {
	scaled := reuse(&m.scores, 1, b.Cols).Data
	for p, row := range rows {
		kernels.Affine(scaled, b.Row(int(row)), factors[p], 0)
		kernels.Add(dst, dst, scaled)
	}
}

// SparseProduct returns a·b, in time that follows the entries of a.
func (t Team) SparseProduct(ctx context.Context, a matrix.Sparse, b matrix.Dense) (matrix.Dense, error) {
	const taskRows = 64
	product := matrix.New(a.Rows, b.Cols)
	return product, t.EachBlock(ctx, a.Rows, taskRows, func(m *Multiplier, from, to int) {
		for i := from; i < to; i++ {
			m.AddRows(product.Row(i), b, a.Columns[a.Starts[i]:a.Starts[i+1]], a.Values[a.Starts[i]:a.Starts[i+1]])
		}
	})
}
