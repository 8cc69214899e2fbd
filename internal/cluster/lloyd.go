package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Lloyd's algorithm stops as scikit-learn's does: after maxIterations, or when
// the centres' squared movement is under tolerance times a column's mean variance.
const (
	maxIterations = 300
	tolerance     = 1e-4
)

// lloydRows is the points in a task. It is several blocks, as most points are passed over.
const lloydRows = 8 * blockRows

// lloyd improves the centres in place, and returns their inertia.
//
// It keeps each point's lead: at least how much nearer its centre is than any other.
// Moving centres eat into that, and a point is measured again only when none is
// left (Hamerly's bounds, in one number).
func (s search) lloyd(ctx context.Context, centres matrix.Dense, iterations int) (inertia float64) {
	p := newPartition(s.points, centres.Rows)
	nearest, leads := make([]int, s.points.Rows), make([]float32, s.points.Rows)
	losses, movement := make([]float32, centres.Rows), math.Inf(1)
	for iteration := 0; ; iteration++ {
		s.reassign(ctx, centres, nearest, leads, losses)
		if ctx.Err() != nil {
			return 0
		}
		for i, c := range nearest {
			p.move(i, c)
		}
		if movement*float64(centres.Cols) <= tolerance || iteration == iterations {
			break
		}
		if slices.Contains(p.sizes, 0) {
			p.reseedEmpty(s.squaredDistances(ctx, centres, nearest))
			clear(leads)
		}
		movement = lossesOfLead(losses, p.moveToMeans(centres))
	}
	for _, d := range s.squaredDistances(ctx, centres, nearest) {
		inertia += float64(d)
	}
	return inertia
}

// reassign takes each cluster's loss from its points' leads, and finds the nearest
// centre and the lead anew for those that have none left.
func (s search) reassign(ctx context.Context, centres matrix.Dense, nearest []int, leads, losses []float32) {
	bias := linear.EuclideanBias(centres)
	s.eachBlock(ctx, lloydRows, func(m *linear.Multiplier, from, to int) {
		doubtful := make([]int, 0, lloydRows)
		for i := from; i < to; i++ {
			if leads[i] -= losses[nearest[i]]; leads[i] <= 0 {
				doubtful = append(doubtful, i)
			}
		}
		for some := range slices.Chunk(doubtful, blockRows) {
			block := m.Scores(m.Gather(s.points, some), centres, bias)
			for row, i := range some {
				scores := block.Row(row)
				best := kernels.Largest(scores)
				if scores[nearest[i]] != best {
					nearest[i] = slices.Index(scores, best)
				}
				scores[nearest[i]] = float32(math.Inf(-1))
				distance := func(score float32) float64 { return math.Sqrt(float64(max(s.squares[i]-2*score, 0))) }
				leads[i] = float32(distance(kernels.Largest(scores)) - distance(best))
			}
		}
	})
}

// lossesOfLead takes the squared steps of the centres, and sets the most lead that a point
// of each cluster has lost: its centre's step and the longest other. It returns their sum.
func lossesOfLead(losses []float32, steps []float64) (movement float64) {
	var longest, second float64
	for _, step := range steps {
		longest, second = max(longest, step), max(second, min(longest, step))
		movement += step
	}
	for c, step := range steps {
		other := longest
		if step == longest {
			other = second
		}
		losses[c] = float32(math.Sqrt(step) + math.Sqrt(other))
	}
	return movement
}

// squaredDistances measures from each point to the centre of its cluster.
func (s search) squaredDistances(ctx context.Context, centres matrix.Dense, clusters []int) []float32 {
	distances := make([]float32, len(clusters))
	s.eachBlock(ctx, lloydRows, func(_ *linear.Multiplier, from, to int) {
		difference := make([]float32, centres.Cols)
		for i := from; i < to; i++ {
			kernels.Sub(difference, s.points.Row(i), centres.Row(clusters[i]))
			kernels.Mul(difference, difference, difference)
			distances[i] = kernels.Sum(difference)
		}
	})
	return distances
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

// moveToMeans returns the squared distance that each centre moved.
func (p *partition) moveToMeans(centres matrix.Dense) []float64 {
	mean, steps := make([]float32, centres.Cols), make([]float64, centres.Rows)
	for c, sum := range p.sums {
		for j, x := range sum {
			mean[j] = float32(x / float64(p.sizes[c]))
		}
		steps[c] = SquaredDistance(mean, centres.Row(c))
		copy(centres.Row(c), mean)
	}
	return steps
}
