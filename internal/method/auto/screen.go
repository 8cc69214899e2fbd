package auto

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// usedName is a row in the state, with 1 for each view that the network reads.
const usedName = "used"

const (
	screenedRows = 2000
	// leastOverlap is how many samples two views must share to be judged unrelated.
	leastOverlap = 50
	// significant is a t statistic. It is high as the pairs of neighbours are not independent.
	significant = 5
)

// screen marks the views to use. It leaves one out only if it agrees with no other
// view, though it overlaps one that does. So one or two views are always kept.
func (s *settings) screen(ctx context.Context, job method.Job) (matrix.Dense, error) {
	use := matrix.Dense{Rows: 1, Cols: len(job.Views), Data: slices.Repeat([]float32{1}, len(job.Views))}
	if !s.Screen || len(job.Views) < 3 {
		return use, nil
	}
	all, err := newInputs(job, use.Data)
	if err != nil {
		return matrix.Dense{}, err
	}
	views, err := all.sample(ctx, job, screenedRows, job.Random())
	if err != nil {
		return matrix.Dense{}, err
	}
	for _, v := range views {
		v.centre()
	}
	agrees, overlaps := make([]bool, len(views)), make([][]int, len(views))
	for u := range views {
		neighbours, err := nearest(ctx, views[u:u+1], s.Neighbours, job.Threads)
		if err != nil {
			return matrix.Dense{}, err
		}
		for v := range views {
			if v == u {
				continue
			}
			alike := likeness(views[v], views[u].present, neighbours)
			if surelyPositive(alike) {
				agrees[u], agrees[v] = true, true
			}
			if len(alike) >= leastOverlap {
				overlaps[v] = append(overlaps[v], u)
			}
		}
	}
	for v := range views {
		if !agrees[v] && slices.ContainsFunc(overlaps[v], func(u int) bool { return agrees[u] }) {
			use.Data[v] = 0
		}
	}
	return use, nil
}

// centre moves the present rows to a mean of 0, which making them unit rows undid.
func (v view) centre() {
	mean, rows := make([]float32, v.Cols), method.View{Present: v.present}.Rows()
	for _, row := range rows {
		linear.AddScaled(mean, 1/float32(len(rows)), v.Row(row))
	}
	for _, row := range rows {
		linear.AddScaled(v.Row(row), -1, mean)
	}
}

// likeness sums each sample's inner products in v with its neighbours in another
// view, for the samples that have both. Since v is centred, chance gives 0.
func likeness(v view, hasOther []bool, neighbours [][]int) []float64 {
	var sums []float64
	for i, list := range neighbours {
		if v.present[i] && hasOther[i] {
			var sum float64
			for _, j := range list {
				sum += linear.Dot(v.Row(i), v.Row(j))
			}
			sums = append(sums, sum)
		}
	}
	return sums
}

// surelyPositive tests the mean of some values against 0.
func surelyPositive(values []float64) bool {
	var sum, squares float64
	for _, x := range values {
		sum, squares = sum+x, squares+x*x
	}
	return sum > significant*math.Sqrt(squares)
}
