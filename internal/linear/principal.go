package linear

import (
	"context"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// Take is matrix.Take on all threads.
func (t Team) Take(ctx context.Context, source matrix.Source, rows []int) (matrix.Dense, error) {
	_, cols := source.Dims()
	taken := matrix.Dense{Rows: len(rows), Cols: cols, Data: kernel.Alloc(len(rows) * cols)}
	return taken, t.TakeInto(ctx, taken, source, rows)
}

// TakeInto is Take into the given memory.
func (t Team) TakeInto(ctx context.Context, taken matrix.Dense, source matrix.Source, rows []int) error {
	const taskValues = 1 << 16
	return t.EachBlock(ctx, len(rows), taskValues/taken.Cols+1, func(_ *Multiplier, from, to int) {
		for i := from; i < to; i++ {
			source.CopyRow(taken.Row(i), rows[i])
		}
	})
}

// Centre moves each column to a mean of 0, and returns the means and the variances that they have.
func (t Team) Centre(ctx context.Context, m matrix.Dense) (means []float32, variances []float64, _ error) {
	const fewestColumns, mostColumns = 16, 512
	means, variances = make([]float32, m.Cols), make([]float64, m.Cols)
	return means, variances, t.EachBlock(ctx, m.Cols, min(max(m.Cols/len(t), fewestColumns), mostColumns), func(_ *Multiplier, from, to int) {
		sums := make([]float64, to-from)
		for i := range m.Rows {
			for j, x := range m.Row(i)[from:to][:len(sums)] {
				sums[j] += float64(x)
			}
		}
		for j, sum := range sums {
			means[from+j], sums[j] = float32(sum/float64(m.Rows)), 0
		}
		for i := range m.Rows {
			part := m.Row(i)[from:to][:len(sums)]
			kernels.Sub(part, part, means[from:])
			for j, x := range part {
				sums[j] += float64(x) * float64(x)
			}
		}
		for j, sum := range sums {
			variances[from+j] = sum / float64(m.Rows)
		}
	})
}

// Principal is Leading for the covariance of centred rows. It searches on their shorter side, among the scores
// if there are fewer rows than columns. Where that side is short, one pass over the rows gives all that the search reads.
func (m *Multiplier) Principal(ctx context.Context, team Team, centred matrix.Dense, count int, random *rand.Rand) ([]float64, matrix.Dense, error) {
	wide, side := centred.Rows < centred.Cols, min(centred.Rows, centred.Cols)
	covariance := m.Covariance(ctx, centred)
	switch products := 2 * (powerRounds + 1) * (count + SpareAxes); {
	case side <= products:
		square, err := team.square(ctx, centred, wide)
		if err != nil {
			return nil, matrix.Dense{}, err
		}
		Scale(square.Data, 1/float64(centred.Rows))
		covariance = func(vectors matrix.Dense) (matrix.Dense, error) { return m.AB(vectors, square), ctx.Err() }
	case wide:
		covariance = func(scores matrix.Dense) (matrix.Dense, error) {
			image := m.ABt(m.AB(scores, centred), centred)
			Scale(image.Data, 1/float64(centred.Rows))
			return image, ctx.Err()
		}
	}
	variances, vectors, err := m.Leading(covariance, count, side, random)
	if err != nil || !wide {
		return variances, vectors, err
	}
	axes := m.AB(vectors, centred)
	return variances, axes, team.Each(ctx, axes.Rows, func(_ *Multiplier, i int) { Normalise(axes.Row(i)) })
}

// square returns a·aᵀ if a is wide, and otherwise aᵀ·a. The long side is cut into the same parts on any number of threads.
func (t Team) square(ctx context.Context, a matrix.Dense, wide bool) (matrix.Dense, error) {
	// Each part's product is made in bands of rows, of which only the columns up to the diagonal are needed.
	const mostParts, shortestPart, bandRows = 16, 2048, 192
	side, length := min(a.Rows, a.Cols), max(a.Rows, a.Cols)
	partLength := max((length+mostParts-1)/mostParts, shortestPart)
	sums, bands := make([]matrix.Dense, (length+partLength-1)/partLength), (side+bandRows-1)/bandRows
	for p := range sums {
		sums[p] = matrix.New(side, side)
	}
	err := t.Each(ctx, len(sums)*bands, func(m *Multiplier, task int) {
		p, top := task/bands, task%bands*bandRows
		from, bottom := p*partLength, min(top+bandRows, side)
		window := func(first, end int) kernel.Matrix {
			if wide {
				return kernel.Matrix{Data: a.Data[first*a.Cols+from:], Rows: end - first, Cols: min(partLength, length-from), Stride: a.Cols}
			}
			return kernel.Matrix{Data: a.Data[from*a.Cols+first:], Rows: min(partLength, length-from), Cols: end - first, Stride: a.Cols}
		}
		band := kernel.Matrix{Data: sums[p].Data[top*side:], Rows: bottom - top, Cols: bottom, Stride: side}
		m.kernel.Multiply(kernel.Product{C: band, A: window(top, bottom), B: window(0, bottom), TransA: !wide, TransB: wide})
	})
	square := sums[0]
	for _, sum := range sums[1:] {
		kernels.Add(square.Data, square.Data, sum.Data)
	}
	for i := range side {
		for j, x := range square.Row(i)[:i] {
			square.Data[j*side+i] = x
		}
	}
	return square, err
}
