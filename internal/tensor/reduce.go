package tensor

import "github.com/facetclust/facet/internal/backend"

func (t *Tensor) reduce(f backend.Func, rows, cols int) *Tensor {
	if rows == t.Rows() && cols == t.Cols() {
		return t.Detach()
	}
	out := t.graph.scratch(rows, cols)
	t.graph.emit(backend.Reduce{Func: f, Out: out.m, A: t.m})
	return out
}

// spread repeats the gradient of a sum of t to t's shape.
func (t *Tensor) spread(grad *Tensor) *Tensor {
	out := t.graph.scratch(t.Rows(), t.Cols())
	t.graph.copy(out.m, grad.m)
	return out
}

// RowSums returns the sum of each row, as one column.
func (t *Tensor) RowSums() *Tensor { return t.reduce(backend.Add, t.Rows(), 1).unary(t, t.spread) }

// ColumnSums returns the sum of each column, as one row.
func (t *Tensor) ColumnSums() *Tensor { return t.reduce(backend.Add, 1, t.Cols()).unary(t, t.spread) }

// Sum returns the sum of all elements.
func (t *Tensor) Sum() *Tensor {
	return t.reduce(backend.Add, t.Rows(), 1).reduce(backend.Add, 1, 1).unary(t, t.spread)
}

// RowMeans returns the mean of each row, as one column.
func (t *Tensor) RowMeans() *Tensor { return t.RowSums().Scale(1 / float64(t.Cols())) }

// ColumnMeans returns the mean of each column, as one row.
func (t *Tensor) ColumnMeans() *Tensor { return t.ColumnSums().Scale(1 / float64(t.Rows())) }

// Mean returns the mean of all elements.
func (t *Tensor) Mean() *Tensor { return t.Sum().Scale(1 / float64(t.Rows()*t.Cols())) }

// shiftedExp returns e to each element less the largest of its row, and those largest.
func (t *Tensor) shiftedExp() (exp, largest *Tensor) {
	largest = t.reduce(backend.Max, t.Rows(), 1)
	return t.Detach().Sub(largest).Exp(), largest
}

// Softmax turns each row into probabilities.
func (t *Tensor) Softmax() *Tensor {
	exp, _ := t.shiftedExp()
	out := exp.Div(exp.RowSums())
	return out.unary(t, func(grad *Tensor) *Tensor { return grad.Sub(grad.Mul(out).RowSums()).Mul(out) })
}

// LogSumExp returns log Σ exp over each row, as one column.
func (t *Tensor) LogSumExp() *Tensor {
	exp, largest := t.shiftedExp()
	sums := exp.RowSums()
	return sums.Log().Add(largest).unary(t, func(grad *Tensor) *Tensor { return exp.Mul(grad.Div(sums)) })
}

// leastNorm keeps a vector of zeros from being divided by zero.
const leastNorm = 1e-12

// UnitRows divides each row by its norm.
func (t *Tensor) UnitRows() *Tensor {
	return t.Div(t.Square().RowSums().AtLeast(leastNorm * leastNorm).Sqrt())
}

// UnitColumns divides each column by its norm.
func (t *Tensor) UnitColumns() *Tensor {
	return t.Div(t.Square().ColumnSums().AtLeast(leastNorm * leastNorm).Sqrt())
}
