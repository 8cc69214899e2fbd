package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	// seedRows is the points in a task. It fixes the order of the sums.
	seedRows = 1024
	// A pass over more than cachedValues mostly waits for memory, so further trials cost
	// little. They leave fewer clusters without a centre, where restarts are dearest.
	cachedValues   = 1 << 23
	uncachedTrials = 3
)

// seed is greedy k-means++. For each centre it draws a few points, in proportion
// to their squared distance from the centres so far, and keeps the one that
// lowers the inertia most.
func (s search) seed(ctx context.Context, k int, random *rand.Rand) matrix.Dense {
	n, trials := s.points.Rows, 2+int(math.Log(float64(k)))
	if len(s.points.Data) > cachedValues {
		trials *= uncachedTrials
	}
	// A point's closeness is minus its squared distance to the nearest centre, as the kernels have Max but no Min.
	closeness, closenessWith := slices.Repeat([]float32{-math.MaxFloat32}, n), matrix.New(trials, n)
	var chosen []int
	cumulative := make([]float64, n)
	for drawn := []int{random.IntN(n)}; ctx.Err() == nil; {
		best := argMin(s.try(ctx, matrix.Take(s.points, drawn), closeness, closenessWith))
		if chosen = append(chosen, drawn[best]); len(chosen) == k {
			break
		}
		copy(closeness, closenessWith.Row(best))
		var total float64
		for i, c := range closeness {
			if c < 0 {
				total -= float64(c)
			}
			cumulative[i] = total
		}
		drawn = drawn[:0]
		for range trials {
			drawn = append(drawn, sort.SearchFloat64s(cumulative, random.Float64()*total))
		}
	}
	return matrix.Take(s.points, chosen)
}

// try returns the inertia with each candidate as one more centre, and sets the
// candidate's row of with to the points' closeness then.
func (s search) try(ctx context.Context, candidates matrix.Dense, closeness []float32, with matrix.Dense) []float64 {
	squares := linear.SquaredLengths(candidates)
	sums := matrix.New((s.points.Rows+seedRows-1)/seedRows, candidates.Rows)
	s.eachBlock(ctx, seedRows, func(m *linear.Multiplier, from, to int) {
		// The candidates are on the left, where so few fill a tile.
		products := m.Scores(candidates, s.points.Slice(from, to), nil)
		for t, square := range squares {
			row := with.Row(t)[from:to]
			kernels.Affine(row, products.Row(t), 2, -square)
			kernels.Sub(row, row, s.squares[from:to])
			kernels.Max(row, row, closeness[from:to])
			sums.Row(from / seedRows)[t] = kernels.Sum(row)
		}
	})
	inertias := make([]float64, candidates.Rows)
	for block := range sums.Rows {
		for t, sum := range sums.Row(block) {
			inertias[t] -= float64(sum)
		}
	}
	return inertias
}
