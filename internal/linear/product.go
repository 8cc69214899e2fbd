// Package linear holds the linear algebra of host matrices: products, and the
// leading eigenvectors of an operator. No result depends on the number of threads.
package linear

import (
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// Multiplier computes products. No dimension may be 0. It is not safe for concurrent use.
type Multiplier struct {
	pool   *kernel.Pool
	kernel *kernel.Multiplier
	// The memory that Scores and Gather reuse.
	scores, gathered []float32
}

// NewMultiplier starts a multiplier's threads. Close ends them.
func NewMultiplier(threads int) *Multiplier {
	pool := kernel.NewPool(threads)
	return &Multiplier{pool: pool, kernel: kernel.Best().NewMultiplier(pool)}
}

// Close ends the threads.
func (m *Multiplier) Close() { m.pool.Close() }

// AB returns a·b.
func (m *Multiplier) AB(a, b matrix.Dense) matrix.Dense {
	return m.multiply(a.Rows, b.Cols, kernel.Product{A: kernel.Whole(a), B: kernel.Whole(b)})
}

// ABt returns a·bᵀ.
func (m *Multiplier) ABt(a, b matrix.Dense) matrix.Dense {
	return m.multiply(a.Rows, b.Rows, kernel.Product{A: kernel.Whole(a), B: kernel.Whole(b), TransB: true})
}

// AtB returns aᵀ·b.
func (m *Multiplier) AtB(a, b matrix.Dense) matrix.Dense {
	return m.multiply(a.Cols, b.Cols, kernel.Product{A: kernel.Whole(a), B: kernel.Whole(b), TransA: true})
}

// Scores returns a·bᵀ plus bias, which is nil or has an element for each row of b.
// The result is valid until the next call.
func (m *Multiplier) Scores(a, b matrix.Dense, bias []float32) matrix.Dense {
	c := reuse(&m.scores, a.Rows, b.Rows)
	m.kernel.Multiply(kernel.Product{C: kernel.Whole(c), A: kernel.Whole(a), B: kernel.Whole(b), TransB: true, Bias: bias})
	return c
}

// Gather copies rows of source together, to be an operand. The result is valid until the next call.
func (m *Multiplier) Gather(source matrix.Source, rows []int) matrix.Dense {
	_, cols := source.Dims()
	block := reuse(&m.gathered, len(rows), cols)
	for i, row := range rows {
		source.CopyRow(block.Row(i), row)
	}
	return block
}

func reuse(memory *[]float32, rows, cols int) matrix.Dense {
	if rows*cols > len(*memory) {
		*memory = kernel.Alloc(rows * cols)
	}
	return matrix.Dense{Rows: rows, Cols: cols, Data: (*memory)[:rows*cols]}
}

func (m *Multiplier) multiply(rows, cols int, p kernel.Product) matrix.Dense {
	c := matrix.New(rows, cols)
	p.C = kernel.Whole(c)
	m.kernel.Multiply(p)
	return c
}
