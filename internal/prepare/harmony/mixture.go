package harmony

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// negligible is a membership too small to move a point.
const negligible = 1e-4

// mixture covers corrected points with soft clusters, of which a class has several.
type mixture struct {
	centres matrix.Dense
	// shares holds each cluster's share of the points.
	shares []float32
	// noise is a point's typical squared distance from its centre. Beyond reach, it is of none of the clusters.
	noise, reach float32
	// temperature is the variance of a soft cluster along one direction.
	temperature float32
}

func newMixture(ctx context.Context, m *linear.Multiplier, points matrix.Dense, seed uint64) (x mixture, err error) {
	const mostClusters, pointsPerCluster, mostPoints = 50, 15, 3000
	random := linear.NewRandom(seed)
	points = matrix.Take(points, matrix.Sample(random.Perm(points.Rows), mostPoints, random))
	k := max(min(mostClusters, points.Rows/pointsPerCluster), min(points.Rows/3, 5), 1)
	// With few clusters, one start may leave a rare class without any. Its counterparts would then be slid onto another class.
	restarts := min(mostClusters/k, 10)
	if x.centres, err = cluster.KMeans(ctx, points, k, cluster.KMeansOptions{Seed: seed, Restarts: restarts}); err != nil {
		return mixture{}, err
	}
	x.shares = make([]float32, k)
	nearest, _ := cluster.Assign(points, x.centres)
	for i, c := range nearest {
		x.shares[c] += 1 / float32(points.Rows)
		linear.AddScaled(points.Row(i), -1, x.centres.Row(c))
	}
	// The centres were fitted to these points, and others lie further from them.
	unfitted := float32(points.Rows+k) / float32(max(points.Rows-k, 1))
	squares := slices.Sorted(slices.Values(linear.SquaredLengths(points)))
	x.noise, x.reach = unfitted*squares[len(squares)/2], 1.5*unfitted*squares[len(squares)*9/10]
	// This is the residuals' typical eigenvalue. Any cooler, and clusters would split a class along a batch's small offset.
	scatter, total := m.AtB(points, points), linear.Dot(points.Data, points.Data)
	const coldest = 1e-12
	x.temperature = max(unfitted*float32(linear.Dot(scatter.Data, scatter.Data)/max(total, coldest))/float32(points.Rows), coldest)
	return x, nil
}

// movedBy returns the centres plus the offsets, which may be empty.
func (x mixture) movedBy(offsets matrix.Dense) matrix.Dense {
	if offsets.Rows == 0 {
		return x.centres
	}
	moved := matrix.Collect(x.centres)
	linear.AddScaled(moved.Data, 1, offsets.Data)
	return moved
}

// memberships returns each point's share in each cluster, and its squared distance from the
// nearest centre. favours, which may be nil, holds the logarithm of each cluster's prior weight.
func (x mixture) memberships(m *linear.Multiplier, points, centres matrix.Dense, favours []float32) (matrix.Dense, []float32) {
	memberships, squares := matrix.Collect(m.Scores(points, centres, linear.EuclideanBias(centres))), linear.SquaredLengths(points)
	for i := range squares {
		row := memberships.Row(i)
		best, total := slices.Max(row), 0.0
		squares[i] -= 2 * best
		for k := range row {
			exponent := (row[k] - best) / x.temperature
			if favours != nil {
				exponent += favours[k]
			}
			// Smaller shares would be subnormal numbers, which are slow to multiply.
			if row[k] = 0; exponent > -30 {
				row[k] = float32(math.Exp(float64(exponent)))
			}
			total += float64(row[k])
		}
		linear.Scale(row, 1/total)
	}
	return memberships, squares
}

// batch is a sample of one batch, with what is known of it so far.
type batch struct {
	points matrix.Dense
	*effect
	// masses holds how many of the points each cluster has, and residuals the sum of their offsets from its centre, after the shift.
	masses    []float32
	residuals matrix.Dense
}

func (b *batch) shifted() matrix.Dense {
	points := matrix.Collect(b.points)
	for i := range points.Rows {
		linear.AddScaled(points.Row(i), -1, b.shift)
	}
	return points
}

// assign sets a batch's masses and residuals. It counts the points whose squared distances are within the bound that it is given for them.
func (x mixture) assign(m *linear.Multiplier, b *batch, favours []float32, bound func(squares []float32) float32) {
	points := b.shifted()
	memberships, squares := x.memberships(m, points, x.movedBy(b.offsets), favours)
	b.masses = make([]float32, x.centres.Rows)
	limit := bound(squares)
	for i, square := range squares {
		if square > limit {
			clear(memberships.Row(i))
		}
		linear.AddScaled(b.masses, 1, memberships.Row(i))
	}
	b.residuals = m.AtB(memberships, points)
	for k, mass := range b.masses {
		linear.AddScaled(b.residuals.Row(k), -mass, x.centres.Row(k))
	}
}

func nearerHalf(squares []float32) float32 {
	return slices.Sorted(slices.Values(squares))[len(squares)/2]
}

// withinReach leaves out the points of classes that have no cluster, but never more than half.
func (x mixture) withinReach(squares []float32) float32 { return max(x.reach, nearerHalf(squares)) }

// recentre adds a batch's mean residual to its shift, and returns the squared length of that step.
func (b *batch) recentre() float32 {
	step, total := make([]float32, b.points.Cols), float32(0)
	for k, mass := range b.masses {
		linear.AddScaled(step, 1, b.residuals.Row(k))
		total += mass
	}
	linear.Scale(step, 1/float64(max(total, 1)))
	linear.AddScaled(b.shift, 1, step)
	for k, mass := range b.masses {
		linear.AddScaled(b.residuals.Row(k), -mass, step)
	}
	return float32(linear.Dot(step, step))
}
