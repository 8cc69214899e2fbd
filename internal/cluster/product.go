package cluster

import "github.com/facetclust/facet/internal/matrix"

// blockRows is how many rows' inner products are held at once.
const blockRows = 192

// multiplier computes inner products on one thread, and reuses its memory.
type multiplier struct {
	out []float32
}

// products returns a·bᵀ, which is valid until the next call.
func (m *multiplier) products(a, b matrix.Dense) matrix.Dense {
	size := a.Rows * b.Rows
	if size > len(m.out) {
		m.out = make([]float32, size)
	}
	out := matrix.Dense{Rows: a.Rows, Cols: b.Rows, Data: m.out[:size]}
	for i := range a.Rows {
		for j := range b.Rows {
			var sum float32
			other := b.Row(j)
			for c, x := range a.Row(i) {
				sum += x * other[c]
			}
			out.Row(i)[j] = sum
		}
	}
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
