// Package linear holds the linear algebra of host matrices: products, and the
// leading eigenvectors of an operator. No result depends on the number of threads.
package linear

import (
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// Multiplier computes products, each into a new matrix. No dimension may be 0.
// It is not safe for concurrent use.
type Multiplier struct {
	pool   *kernel.Pool
	kernel *kernel.Multiplier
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

func (m *Multiplier) multiply(rows, cols int, p kernel.Product) matrix.Dense {
	c := matrix.New(rows, cols)
	p.C = kernel.Whole(c)
	m.kernel.Multiply(p)
	return c
}
