package linear

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

var kernels = kernel.Best()

// AddRows adds a sparse row times b to dst.
func AddRows(dst []float32, row *matrix.Entries, b matrix.Dense) {
	kernels.AddRows(dst[:b.Cols], b.Data, row.Columns, row.Values)
}

// SparseProducts returns a function that gives a·b, in time that follows the entries of a. The columns in each row of a
// must rise. Each product overwrites the last, since fresh memory costs a page fault for every few rows.
func (t Team) SparseProducts(ctx context.Context, a matrix.Sparse) func(b matrix.Dense) (matrix.Dense, error) {
	var product matrix.Dense
	return func(b matrix.Dense) (matrix.Dense, error) {
		if product.Cols == b.Cols {
			clear(product.Data)
		} else {
			product = matrix.New(a.Rows, b.Cols)
		}
		return product, t.addSparseProduct(ctx, product, a, b)
	}
}

func (t Team) addSparseProduct(ctx context.Context, product matrix.Dense, a matrix.Sparse, b matrix.Dense) error {
	// A task goes through b a panel at a time, which stays in cache for all of its rows. That pays
	// only while a row has some entries in each.
	const mostTaskRows, panelValues, fewestEntries, mostPrefetched = 4096, 1 << 17, 32, 256
	taskRows := min(a.Rows/(4*len(t))+1, mostTaskRows)
	panelRows := max(panelValues/b.Cols, fewestEntries*a.Rows*a.Cols/max(len(a.Values), 1))
	usualEntries := min(len(a.Values)/max(a.Rows, 1)*panelRows/a.Cols+8, mostPrefetched)
	return t.EachBlock(ctx, a.Rows, taskRows, func(_ *Multiplier, from, to int) {
		next := slices.Clone(a.Starts[from:to])
		for top := 0; top < b.Rows; top += panelRows {
			for i, start := range next {
				if i+1 < len(next) {
					coming, past := next[i+1], min(next[i+1]+usualEntries, len(a.Values))
					kernels.PrefetchEntries(product.Row(from+i+1), a.Columns[coming:past], a.Values[coming:past])
				}
				end := start + countBelow(a.Columns[start:a.Starts[from+i+1]], top+panelRows)
				kernels.AddRows(product.Row(from+i), b.Data, a.Columns[start:end], a.Values[start:end])
				next[i] = end
			}
		}
	})
}

// countBelow counts the first of some rising columns that lie below a bound. They are few, and the later ones are not in cache.
func countBelow(columns []int32, bound int) (count int) {
	const stride = 8
	for count+stride <= len(columns) && int(columns[count+stride-1]) < bound {
		count += stride
	}
	for count < len(columns) && int(columns[count]) < bound {
		count++
	}
	return count
}

// SparseAxes is Leading for the covariance of sparse rows, whose transpose is columns. It folds their centring into the
// products, and searches among the rows' scores if those are shorter than the axes. So its time follows the entries.
func (m *Multiplier) SparseAxes(ctx context.Context, team Team, rows, columns matrix.Sparse, count int, random *rand.Rand) ([]float64, matrix.Dense, error) {
	timesRows, timesColumns := team.SparseProducts(ctx, rows), team.SparseProducts(ctx, columns)
	// Both take and give a column for each vector.
	toScores := func(axes matrix.Dense) (matrix.Dense, error) {
		scores, err := timesRows(axes)
		Centre(scores)
		Scale(scores.Data, 1/float64(rows.Rows))
		return scores, err
	}
	toAxes := func(scores matrix.Dense) (matrix.Dense, error) {
		Centre(scores)
		return timesColumns(scores)
	}
	chain := func(first, second Operator) Operator {
		var turned matrix.Dense
		return func(vectors matrix.Dense) (matrix.Dense, error) {
			if turned.Cols != vectors.Rows {
				turned = matrix.New(vectors.Cols, vectors.Rows)
			}
			if err := team.TransposeInto(ctx, turned, vectors); err != nil {
				return matrix.Dense{}, err
			}
			halfway, err := first(turned)
			if err != nil {
				return matrix.Dense{}, err
			}
			columns, err := second(halfway)
			image := matrix.New(vectors.Dims())
			return image, cmp.Or(err, team.TransposeInto(ctx, image, columns))
		}
	}
	if rows.Cols <= rows.Rows {
		return m.Leading(chain(toScores, toAxes), count, rows.Cols, random)
	}
	variances, scores, err := m.Leading(chain(toAxes, toScores), count, rows.Rows, random)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	axes, err := toAxes(scores.Transposed())
	axes = axes.Transposed()
	for i := range axes.Rows {
		Normalise(axes.Row(i))
	}
	return variances, axes, err
}
