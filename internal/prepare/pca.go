package prepare

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	// maxLearningRows is far more rows than a few dozen components need.
	maxLearningRows = 20000
	// blockRows is how many rows of a view are dense at once.
	blockRows = 240
)

// principalAxes returns the leading eigenvectors of the covariance of centred
// rows, without ever forming it.
func principalAxes(ctx context.Context, multiplier *linear.Multiplier, centred matrix.Source, rows []int, count int, start matrix.Dense) (matrix.Dense, error) {
	covariance := func(axes matrix.Dense) (matrix.Dense, error) {
		sum := matrix.New(axes.Dims())
		err := eachBlock(ctx, centred, rows, func(block matrix.Dense) {
			linear.AddScaled(sum.Data, 1/float32(len(rows)), multiplier.AB(multiplier.ABt(axes, block), block).Data)
		})
		return sum, err
	}
	variances, axes, err := multiplier.LeadingFrom(covariance, count, start)
	if err != nil {
		return matrix.Dense{}, err
	}
	// Centred rows span one dimension fewer than their number.
	return axes.Slice(0, min(len(variances), max(len(rows)-1, 1))), nil
}

// startFor returns the random axes that the search for count components starts from. If only some of the
// columns are used, it draws for the others too, so that dropping empty columns changes no result.
func startFor(count, columns int, used []int, random *rand.Rand) matrix.Dense {
	if used == nil {
		return linear.RandomBasis(count+linear.SpareAxes, columns, random)
	}
	if count+linear.SpareAxes >= len(used) {
		return linear.RandomBasis(len(used), len(used), random)
	}
	start, row := matrix.New(count+linear.SpareAxes, len(used)), make([]float32, columns)
	for i := range start.Rows {
		for j := range row {
			row[j] = float32(random.NormFloat64())
		}
		for place, j := range used {
			start.Row(i)[place] = row[j]
		}
	}
	return start
}

// eachBlock visits the given rows of values a few at a time, in memory that it reuses.
func eachBlock(ctx context.Context, values matrix.Source, rows []int, visit func(block matrix.Dense)) error {
	_, cols := values.Dims()
	memory := make([]float32, min(blockRows, len(rows))*cols)
	for some := range slices.Chunk(rows, blockRows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		block := matrix.Dense{Rows: len(some), Cols: cols, Data: memory[:len(some)*cols]}
		for i, row := range some {
			values.CopyRow(block.Row(i), row)
		}
		visit(block)
	}
	return nil
}
