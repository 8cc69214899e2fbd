package cluster

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Assign puts each point in the cluster of its nearest centre. The confidence is
// one less the ratio of the distances to the two nearest centres.
func Assign(points, centres matrix.Dense) (clusters []int, confidence []float32) {
	clusters, confidence = make([]int, points.Rows), make([]float32, points.Rows)
	eachContenders(points, centres, func(i int, contenders []int) {
		nearest, second := math.Inf(1), math.Inf(1)
		for _, c := range contenders {
			d := SquaredDistance(points.Row(i), centres.Row(c))
			if d < nearest {
				nearest, second, clusters[i] = d, nearest, c
			} else if d < second {
				second = d
			}
		}
		if nearest < second {
			confidence[i] = float32(1 - math.Sqrt(nearest/second))
		}
	})
	return clusters, confidence
}

// eachContenders visits each point with the centres that may be its nearest two,
// given the rounding of float32 products. It visits none if a centre is not finite.
func eachContenders(points, centres matrix.Dense, visit func(i int, contenders []int)) {
	c, err := newCloud(centres)
	if err != nil {
		return
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	bias, reach := linear.EuclideanBias(c.points), slices.Max(c.squares)
	// Twice the most that a score can be off, for each unit of squared length.
	rounding := float32(points.Cols+4) * 0x1p-22
	memory := matrix.New(min(blockRows, points.Rows), points.Cols)
	var contenders []int
	for from := 0; from < points.Rows; from += blockRows {
		block := memory.Slice(0, min(blockRows, points.Rows-from))
		c.enter(block, points.Slice(from, from+block.Rows))
		scores := m.Scores(block, c.points, bias)
		for i, square := range linear.SquaredLengths(block) {
			floor := secondLargest(scores.Row(i)) - rounding*(square+reach)
			contenders = contenders[:0]
			for centre, score := range scores.Row(i) {
				// Written so that an overflow to NaN rules out nothing.
				if !(score < floor) {
					contenders = append(contenders, centre)
				}
			}
			visit(from+i, contenders)
		}
	}
}

func secondLargest(values []float32) float32 {
	first, second := float32(math.Inf(-1)), float32(math.Inf(-1))
	for _, x := range values {
		if x > first {
			first, second = x, first
		} else if x > second {
			second = x
		}
	}
	return second
}
