package cluster

import (
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// blockRows is how many rows' inner products are held at once.
const blockRows = 192

// multiplier computes inner products on the calling thread, and reuses its memory.
type multiplier struct {
	kernel *kernel.Multiplier
	out    []float32
}

func newMultiplier() *multiplier {
	// A pool of one has no workers, and so needs no Close.
	return &multiplier{kernel: kernel.Best().NewMultiplier(kernel.NewPool(1))}
}

// products returns a·bᵀ, which is valid until the next call.
func (m *multiplier) products(a, b matrix.Dense) matrix.Dense {
	size := a.Rows * b.Rows
	if size > len(m.out) {
		m.out = kernel.Alloc(size)
	}
	out := matrix.Dense{Rows: a.Rows, Cols: b.Rows, Data: m.out[:size]}
	m.kernel.Multiply(kernel.Product{C: kernel.Whole(out), A: kernel.Whole(a), B: kernel.Whole(b), TransB: true})
	return out
}

// block returns up to blockRows rows of m from start on, sharing its memory.
func block(m matrix.Dense, start int) matrix.Dense {
	end := min(start+blockRows, m.Rows)
	return matrix.Dense{Rows: end - start, Cols: m.Cols, Data: m.Data[start*m.Cols : end*m.Cols]}
}

func squaredDistance(a, b []float32) float64 {
	var sum float64
	for j, x := range a {
		d := float64(x) - float64(b[j])
		sum += d * d
	}
	return sum
}

func squaredLengths(m matrix.Dense) []float32 {
	lengths := make([]float32, m.Rows)
	for i := range lengths {
		var sum float32
		for _, x := range m.Row(i) {
			sum += x * x
		}
		lengths[i] = sum
	}
	return lengths
}
