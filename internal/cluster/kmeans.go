// Package cluster holds the classical algorithms that the methods share: k-means, the
// silhouette, and the matching of two labellings.
package cluster

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/fault"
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
		return matrix.Dense{}, fault.Input.Errorf("cannot make %d clusters of %d samples: choose k from 1 to %[2]d", k, points.Rows)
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

// RoughCentres moves the first k points through a few iterations of Lloyd's algorithm.
// It serves where centres need only spread over points that are in random order.
func RoughCentres(ctx context.Context, team linear.Team, points matrix.Dense, k, iterations int) (matrix.Dense, error) {
	c, err := newCloud(points)
	if err != nil {
		return matrix.Dense{}, err
	}
	centres := matrix.Collect(c.points.Slice(0, k))
	search{c, team}.lloyd(ctx, centres, iterations)
	return c.restore(centres), ctx.Err()
}

// Refiner improves divisions of the same points by Lloyd's algorithm. It is safe for concurrent use.
type Refiner struct{ cloud *cloud }

// NewRefiner copies the points.
func NewRefiner(points matrix.Dense) (Refiner, error) {
	c, err := newCloud(points)
	return Refiner{c}, err
}

// Refine returns the clusters after a few iterations, or as they were if that would empty one.
func (r Refiner) Refine(ctx context.Context, m *linear.Multiplier, clusters []int) []int {
	const iterations = 15
	s, k := search{r.cloud, linear.Team{m}}, slices.Max(clusters)+1
	centres, _ := Means(s.points, clusters, k)
	s.lloyd(ctx, centres, iterations)
	refined := make([]int, len(clusters))
	s.reassign(ctx, centres, refined, make([]float32, len(clusters)), make([]float32, k))
	if slices.ContainsFunc(Members(refined, k), func(rows []int) bool { return len(rows) == 0 }) {
		return clusters
	}
	return refined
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

func argMin(values []float64) int {
	best := 0
	for i, x := range values {
		if x < values[best] {
			best = i
		}
	}
	return best
}
