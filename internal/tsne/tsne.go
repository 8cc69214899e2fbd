// Package tsne maps points to a plane so that neighbours stay neighbours. It is
// Barnes-Hut t-SNE (van der Maaten, 2014), started from the principal components.
package tsne

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	// For the first earlySteps of all steps, attraction is exaggerated, which gathers the clusters.
	steps        = 350
	earlySteps   = 100
	exaggeration = 12
	momentum     = 0.8
	// maxMove keeps a point from being thrown clear of its neighbours in one step.
	maxMove = 5
	// startSpread is the deviation of the first positions, and startJitter that of the noise which parts equal points.
	startSpread = 1e-4
	startJitter = 1e-6
	// These make a task long enough to be worth handing to a thread.
	leavesPerTask, pointsPerTask = 8, 128
)

// Point is a place in the plane.
type Point struct{ X, Y float32 }

// Options steers Map.
type Options struct {
	// Neighbours is how many each point keeps close. It is cut to a third of the points.
	Neighbours int
	Seed       uint64
	Threads    int
}

// Map returns a place for each of one or more rows. The result does not depend on the number of threads.
// Only the first Anchors rows shape the map, so the rows should be in random order.
func Map(ctx context.Context, points matrix.Dense, options Options) ([]Point, error) {
	if points.Rows == 1 {
		return []Point{{}}, nil
	}
	points = normalised(points)
	anchors := points.Slice(0, min(points.Rows, Anchors))
	places, err := start(anchors, rand.New(rand.NewPCG(options.Seed, 0)))
	if err != nil {
		return nil, err
	}
	links, err := affinities(ctx, anchors, max(min(options.Neighbours, anchors.Rows/3), 1), options.Threads)
	if err != nil {
		return nil, err
	}
	if err := descend(ctx, places, links, options.Threads); err != nil || anchors.Rows == points.Rows {
		return places, err
	}
	others, err := placeAmong(ctx, points.Slice(anchors.Rows, points.Rows), anchors, places, options.Threads)
	return append(places, others...), err
}

// normalised returns points centred and scaled to within ±1, so that no distance overflows or is lost to rounding.
func normalised(points matrix.Dense) matrix.Dense {
	means := make([]float64, points.Cols)
	for i, x := range points.Data {
		means[i%points.Cols] += float64(x)
	}
	for j := range means {
		means[j] /= float64(points.Rows)
	}
	largest := math.SmallestNonzeroFloat32
	for i, x := range points.Data {
		largest = max(largest, math.Abs(float64(x)-means[i%points.Cols]))
	}
	result := matrix.New(points.Dims())
	for i, x := range points.Data {
		result.Data[i] = float32((float64(x) - means[i%points.Cols]) / largest)
	}
	return result
}

// start places centred points by their first two principal components. Unlike a random
// start, that keeps the arrangement of clusters which are far apart.
func start(points matrix.Dense, random *rand.Rand) ([]Point, error) {
	const followed, rounds = 8, 4
	m := linear.NewMultiplier(1)
	defer m.Close()
	scatter := func(axes matrix.Dense) (matrix.Dense, error) { return m.AB(m.ABt(axes, points), points), nil }
	basis, err := linear.Iterate(scatter, linear.RandomBasis(followed, points.Cols, random), rounds)
	if err != nil {
		return nil, err
	}
	squares, axes, err := m.Ritz(scatter, basis)
	if err != nil {
		return nil, err
	}
	components := m.ABt(axes, points)
	if squares[0] > 0 {
		linear.Scale(components.Data, startSpread/math.Sqrt(squares[0]/float64(points.Rows)))
	}
	places := make([]Point, points.Rows)
	for i := range places {
		places[i] = Point{components.Row(0)[i] + float32(startJitter*random.NormFloat64()), float32(startJitter * random.NormFloat64())}
		if components.Rows > 1 {
			places[i].Y += components.Row(1)[i]
		}
	}
	return places, nil
}

// descend moves the places down the gradient of the Kullback-Leibler divergence.
func descend(ctx context.Context, places []Point, links [][]link, threads int) error {
	pool := kernel.NewPool(threads)
	defer pool.Close()
	field := newField(places, links, pool)
	motions := make([][2]motion, len(places))
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		pull := float32(1)
		if step < earlySteps {
			pull = exaggeration
		}
		if step == earlySteps {
			clear(motions)
		}
		// The largest rate at which attraction does not overshoot (Belkina et al., 2019).
		rate := float32(len(places)) / pull
		for i, gradient := range field.gradient(pull) {
			places[i].X += motions[i][0].advance(gradient.X, rate)
			places[i].Y += motions[i][1].advance(gradient.Y, rate)
		}
	}
	return nil
}

// motion is the state of one coordinate. Its gain, 1 + boost, grows while the gradient keeps its direction.
type motion struct{ velocity, boost float32 }

func (m *motion) advance(gradient, rate float32) float32 {
	const growth, decay, leastGain = 0.2, 0.8, 0.01
	gain := 1 + m.boost
	if gradient*m.velocity < 0 {
		gain += growth
	} else {
		gain = max(gain*decay, leastGain)
	}
	m.boost, m.velocity = gain-1, min(max(momentum*m.velocity-rate*gain*gradient, -maxMove), maxMove)
	return m.velocity
}
