package linear

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// SquaredLengths returns the squared length of each row.
func SquaredLengths(m matrix.Dense) []float32 {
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

// EuclideanBias returns −|c|²/2 for each row c, since the nearest c to q has the largest q·c − |c|²/2.
func EuclideanBias(m matrix.Dense) []float32 {
	bias := SquaredLengths(m)
	kernel.Best().Affine(bias, bias, -0.5, 0)
	return bias
}

// ColumnSquares sums the squares of each column, in float32.
func ColumnSquares(m matrix.Dense) []float32 {
	// So many rows at a time keep the kernel busy, however narrow they are.
	const rowsAtOnce = 32
	sums := matrix.New(min(m.Rows, rowsAtOnce), m.Cols)
	for some := range slices.Chunk(m.Data, len(sums.Data)) {
		kernels.MulAdd(sums.Data[:len(some)], some, some, sums.Data)
	}
	for i := 1; i < sums.Rows; i++ {
		Add(sums.Row(0), sums.Row(i))
	}
	return sums.Row(0)
}

// TransposeInto writes each column of m to that row of dst.
func (t Team) TransposeInto(ctx context.Context, dst, m matrix.Dense) error {
	const side = 64
	across := (m.Cols + side - 1) / side
	return t.EachBlock(ctx, across*((m.Rows+side-1)/side), side, func(_ *Multiplier, from, to int) {
		for square := from; square < to; square++ {
			top, left := square/across*side, square%across*side
			window := kernel.Matrix{Data: dst.Data[left*dst.Cols+top:], Rows: min(side, m.Cols-left), Cols: min(side, m.Rows-top), Stride: dst.Cols}
			kernels.Transpose(window, m.Data[top*m.Cols+left:], m.Cols)
		}
	})
}
