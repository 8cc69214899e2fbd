// Package cluster holds the classical algorithms that the methods share:
// k-means, nearest neighbours and the matching of two labellings.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/matrix"
)

// KMeansOptions steers KMeans. Restarts and Threads below 1 mean 1.
type KMeansOptions struct {
	Restarts int
	Seed     uint64
	Threads  int
}

// KMeans returns k centres: of the restarts of greedy k-means++ and Lloyd's
// algorithm, those with the lowest inertia. The result does not depend on the
// number of threads. With fewer than k distinct points, some centres coincide.
func KMeans(ctx context.Context, points matrix.Dense, k int, options KMeansOptions) (matrix.Dense, error) {
	if k < 1 || k > points.Rows {
		return matrix.Dense{}, fmt.Errorf("cannot make %d clusters of %d samples: choose k from 1 to %[2]d", k, points.Rows)
	}
	c, err := newCloud(points)
	if err != nil {
		return matrix.Dense{}, err
	}
	centres := make([]matrix.Dense, max(options.Restarts, 1))
	inertias := make([]float64, len(centres))
	err = forEach(ctx, len(centres), options.Threads, func(restart int) {
		s := search{c, newMultiplier()}
		centres[restart] = s.seed(ctx, k, rand.New(rand.NewPCG(options.Seed, uint64(restart))))
		inertias[restart] = s.lloyd(ctx, centres[restart])
	})
	if err != nil {
		return matrix.Dense{}, err
	}
	return c.restore(centres[argMin(inertias)]), nil
}

// Assign puts each point in the cluster of its nearest centre. The confidence is
// one less the ratio of the distances to the two nearest centres.
func Assign(points, centres matrix.Dense) (clusters []int, confidence []float32) {
	clusters, confidence = make([]int, points.Rows), make([]float32, points.Rows)
	for i := range points.Rows {
		nearest, second := math.Inf(1), math.Inf(1)
		for c := range centres.Rows {
			d := squaredDistance(points.Row(i), centres.Row(c))
			if d < nearest {
				nearest, second, clusters[i] = d, nearest, c
			} else if d < second {
				second = d
			}
		}
		if nearest < second {
			confidence[i] = float32(1 - math.Sqrt(nearest/second))
		}
	}
	return clusters, confidence
}

// cloud is points moved to a mean of 0 and a mean squared length of 1. Distances
// come from inner products, which would otherwise cancel or overflow in float32.
type cloud struct {
	points  matrix.Dense
	squares []float32
	mean    []float64
	radius  float64
}

func newCloud(points matrix.Dense) (*cloud, error) {
	c := &cloud{points: matrix.New(points.Rows, points.Cols), mean: make([]float64, points.Cols)}
	for i := range points.Rows {
		for j, x := range points.Row(i) {
			c.mean[j] += (float64(x) - c.mean[j]) / float64(i+1)
		}
	}
	var squares float64
	for i := range points.Rows {
		for j, x := range points.Row(i) {
			d := float64(x) - c.mean[j]
			squares += d * d
		}
	}
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return nil, errors.New("cannot cluster values that are not finite")
	}
	c.radius = max(math.Sqrt(squares/float64(points.Rows)), math.SmallestNonzeroFloat32)
	for i := range points.Rows {
		moved := c.points.Row(i)
		for j, x := range points.Row(i) {
			moved[j] = float32((float64(x) - c.mean[j]) / c.radius)
		}
	}
	c.squares = squaredLengths(c.points)
	return c, nil
}

// restore moves centres back to the original coordinates, in place.
func (c *cloud) restore(centres matrix.Dense) matrix.Dense {
	for i := range centres.Rows {
		centre := centres.Row(i)
		for j, x := range centre {
			centre[j] = float32(float64(x)*c.radius + c.mean[j])
		}
	}
	return centres
}

func argMin[T float32 | float64](values []T) int {
	best := 0
	for i, x := range values {
		if x < values[best] {
			best = i
		}
	}
	return best
}
