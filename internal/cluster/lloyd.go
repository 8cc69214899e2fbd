package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/facetclust/facet/internal/matrix"
)

// Lloyd's algorithm stops as scikit-learn's does: after maxIterations, or when
// the centres' squared movement is under tolerance times a column's mean variance.
const (
	maxIterations = 300
	tolerance     = 1e-4
)

// search is one restart of k-means. Once its context is done it returns early,
// with results that mean nothing.
type search struct {
	*cloud
	*multiplier
}

// eachPoint calls visit with every point's squared distances to the centres.
func (s *search) eachPoint(ctx context.Context, centres matrix.Dense, visit func(i int, distances []float32)) {
	squares := squaredLengths(centres)
	for start := 0; start < s.points.Rows && ctx.Err() == nil; start += blockRows {
		products := s.products(block(s.points, start), centres)
		for i := range products.Rows {
			distances := products.Row(i)
			for c, product := range distances {
				distances[c] = max(s.squares[start+i]+squares[c]-2*product, 0)
			}
			visit(start+i, distances)
		}
	}
}

// seed is greedy k-means++. For each centre it draws a few points, in proportion
// to their squared distance from the centres so far, and keeps the one that
// lowers the inertia most.
func (s *search) seed(ctx context.Context, k int, random *rand.Rand) matrix.Dense {
	n := s.points.Rows
	centres := matrix.New(k, s.points.Cols)
	nearest := make([]float32, n)
	copy(centres.Row(0), s.points.Row(random.IntN(n)))
	first := matrix.Dense{Rows: 1, Cols: centres.Cols, Data: centres.Row(0)}
	s.eachPoint(ctx, first, func(i int, distances []float32) { nearest[i] = distances[0] })

	trials := 2 + int(math.Log(float64(k)))
	candidates, nearestWith := matrix.New(trials, centres.Cols), matrix.New(trials, n)
	cumulative := make([]float64, n)
	for c := 1; c < k && ctx.Err() == nil; c++ {
		var total float64
		for i, d := range nearest {
			total += float64(d)
			cumulative[i] = total
		}
		for t := range trials {
			copy(candidates.Row(t), s.points.Row(sort.SearchFloat64s(cumulative, random.Float64()*total)))
		}
		inertias := make([]float64, trials)
		s.eachPoint(ctx, candidates, func(i int, distances []float32) {
			for t, d := range distances {
				d = min(d, nearest[i])
				nearestWith.Data[t*n+i] = d
				inertias[t] += float64(d)
			}
		})
		best := argMin(inertias)
		copy(centres.Row(c), candidates.Row(best))
		copy(nearest, nearestWith.Row(best))
	}
	return centres
}

// lloyd improves the centres in place, and returns their inertia.
func (s *search) lloyd(ctx context.Context, centres matrix.Dense) (inertia float64) {
	p := newPartition(s.points, centres.Rows)
	nearest := make([]float32, s.points.Rows)
	movement := math.Inf(1)
	for iteration := 0; ; iteration++ {
		inertia = 0
		s.eachPoint(ctx, centres, func(i int, distances []float32) {
			c := argMin(distances)
			p.move(i, c)
			nearest[i] = distances[c]
			inertia += float64(distances[c])
		})
		if movement*float64(centres.Cols) <= tolerance || iteration == maxIterations || ctx.Err() != nil {
			return inertia
		}
		p.reseedEmpty(nearest)
		movement = p.moveToMeans(centres)
	}
}

// partition keeps each cluster's sum as points come and go, so that a late
// iteration, which moves few points, costs little more than its distances.
type partition struct {
	points   matrix.Dense
	clusters []int
	sizes    []int
	sums     [][]float64
}

func newPartition(points matrix.Dense, k int) *partition {
	p := &partition{points: points, clusters: slices.Repeat([]int{-1}, points.Rows), sizes: make([]int, k)}
	for range k {
		p.sums = append(p.sums, make([]float64, points.Cols))
	}
	return p
}

func (p *partition) move(i, to int) {
	from := p.clusters[i]
	if from == to {
		return
	}
	if from >= 0 {
		p.add(i, from, -1)
	}
	p.add(i, to, 1)
	p.clusters[i] = to
}

func (p *partition) add(i, cluster, sign int) {
	p.sizes[cluster] += sign
	sum := p.sums[cluster]
	for j, x := range p.points.Row(i) {
		sum[j] += float64(sign) * float64(x)
	}
}

// reseedEmpty gives each empty cluster the point that is farthest from its own
// centre, and not alone there.
func (p *partition) reseedEmpty(distances []float32) {
	for c := range p.sizes {
		if p.sizes[c] > 0 {
			continue
		}
		farthest := -1
		for i, d := range distances {
			if p.sizes[p.clusters[i]] > 1 && (farthest < 0 || d > distances[farthest]) {
				farthest = i
			}
		}
		p.move(farthest, c)
	}
}

// moveToMeans returns the sum of the squared distances that the centres moved.
func (p *partition) moveToMeans(centres matrix.Dense) (movement float64) {
	mean := make([]float32, centres.Cols)
	for c, sum := range p.sums {
		for j, x := range sum {
			mean[j] = float32(x / float64(p.sizes[c]))
		}
		movement += squaredDistance(mean, centres.Row(c))
		copy(centres.Row(c), mean)
	}
	return movement
}
