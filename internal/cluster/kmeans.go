// Package cluster holds the classical algorithms that the methods share:
// k-means, nearest neighbours and the matching of two labellings.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// sharedValues is the size of the points from which threads share each pass over
// them. A pass over fewer is too short for that, so each thread takes its own restarts.
const sharedValues = 1 << 21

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
	restart := func(team linear.Team, number int) {
		s := search{c, team}
		centres[number] = s.seed(ctx, k, rand.New(rand.NewPCG(options.Seed, uint64(number))))
		inertias[number] = s.lloyd(ctx, centres[number], maxIterations)
	}
	if team := linear.NewTeam(options.Threads); len(points.Data) < sharedValues && len(centres) > 1 {
		_ = team.Each(ctx, len(centres), func(m *linear.Multiplier, number int) { restart(linear.Team{m}, number) })
	} else {
		for number := 0; number < len(centres) && ctx.Err() == nil; number++ {
			restart(team, number)
		}
	}
	if err := ctx.Err(); err != nil {
		return matrix.Dense{}, err
	}
	return c.restore(centres[argMin(inertias)]), nil
}

// search is one restart of k-means. Once its context is done it returns early,
// with results that mean nothing.
type search struct {
	*cloud
	team linear.Team
}

// eachBlock shares the points among the team.
func (s search) eachBlock(ctx context.Context, size int, visit func(m *linear.Multiplier, from, to int)) {
	_ = s.team.EachBlock(ctx, s.points.Rows, size, visit) // The caller of the search checks ctx.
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
	c := &cloud{mean: make([]float64, points.Cols)}
	for i := range points.Rows {
		for j, x := range points.Row(i) {
			c.mean[j] += float64(x)
		}
	}
	for j := range c.mean {
		c.mean[j] /= float64(points.Rows)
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
	c.points = matrix.New(points.Dims())
	c.enter(c.points, points)
	c.squares = squaredLengths(c.points)
	return c, nil
}

// enter writes points into dst in the cloud's coordinates.
func (c *cloud) enter(dst, points matrix.Dense) {
	shrink := 1 / c.radius
	for i := range points.Rows {
		moved := dst.Row(i)
		for j, x := range points.Row(i) {
			moved[j] = float32((float64(x) - c.mean[j]) * shrink)
		}
	}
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

func argMin(values []float64) int {
	best := 0
	for i, x := range values {
		if x < values[best] {
			best = i
		}
	}
	return best
}
