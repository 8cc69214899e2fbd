package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// Gap says how far apart two groups of points lie, along the direction that tells them apart best.
//
// Any cloud can be cut in two. The halves of a normal one then lie 2.65 of their own standard
// deviations apart, and those of a uniform one 3.46. So a wider gap means that the density dips.
type Gap struct {
	// Width is the distance between the groups' means, over the mean of their standard deviations.
	Width float64
	// Smaller is how many points of the smaller group it rests on, and Dimensions is the number that the groups' spread is worth.
	Smaller    int
	Dimensions float64
}

// Thin says that the groups spread along a line or a sheet.
func (g Gap) Thin() bool { return g.Dimensions < fewDimensions }

// Certainty is the width over one that no single cloud reaches, with a margin for small groups.
func (g Gap) Certainty() float64 {
	return g.Width / (3.5 + 6/math.Sqrt(float64(max(g.Smaller, 1))))
}

// Distinctness is the width over one that a single cloud seldom reaches. In many dimensions nearly
// any cloud looks normal along a direction. A line or a sheet may well be uniform, and so needs Certainty.
func (g Gap) Distinctness() float64 {
	if g.Thin() {
		return g.Certainty()
	}
	return g.Width / (3 + 3/math.Sqrt(float64(max(g.Smaller, 1))))
}

const (
	// gapRows is how many of a group's points are measured.
	gapRows = 400
	// widestGap stands for that between groups without any spread.
	widestGap = 100
	// Groups that spread in under fewDimensions are a line or a sheet, and fewPoints show no shape.
	fewDimensions, fewPoints = 2.5, 8
)

// MeasureGap takes two lists of the points' rows. The direction is Fisher's discriminant. Each point is
// projected on the one that the other points give, since in many dimensions any two small groups can be told apart.
func MeasureGap(m *linear.Multiplier, points matrix.Dense, a, b []int) Gap {
	gap := Gap{Smaller: min(len(a), len(b))}
	if gap.Smaller < 2 {
		return gap
	}
	a, b = seq.Spaced(a, gapRows), seq.Spaced(b, gapRows)
	centred := matrix.Take(points, append(a, b...))
	difference := linear.Centre(centred.Slice(0, len(a)))
	linear.AddScaled(difference, -1, linear.Centre(centred.Slice(len(a), centred.Rows)))
	scatter := m.AtB(centred, centred)
	var trace float64
	for j := range scatter.Rows {
		trace += float64(scatter.Row(j)[j])
	}
	if between := linear.Dot(difference, difference); trace <= 1e-9*between {
		if between > 0 {
			gap.Width = widestGap
		}
		return gap
	}
	squares := linear.Dot(scatter.Data, scatter.Data)
	gap.Dimensions = trace * trace / squares
	// The ridge is a typical eigenvalue of the scatter, and fades as the groups grow.
	within, err := linear.Whiten(scatter, squares/trace*min(1, 10/math.Sqrt(float64(centred.Rows))))
	if err != nil {
		return gap
	}
	direction, whitened := m.ABt(matrix.RowOf(difference...), within.Rows).Data, m.Scores(centred, within.Rows, nil)
	apart, places := linear.Dot(direction, direction), make([]float64, centred.Rows)
	for i := range places {
		side, others := 1.0, float64(len(a)-1)
		if i >= len(a) {
			side, others = -1, float64(len(b)-1)
		}
		// This is the update of Sherman and Morrison, for the point's part in its group's mean and in the scatter.
		own, leverage, stretch := linear.Dot(whitened.Row(i), direction), linear.Dot(whitened.Row(i), whitened.Row(i)), 1+1/others
		places[i] = stretch*(own-side*leverage/others)/max(1-stretch*leverage, 1e-6) + (side*apart-own/others)/2
	}
	above, below := places[:len(a)], places[len(a):]
	gap.Width = width(above, below)
	// The far ends of a bent line fold back onto the direction, and so look like clusters. The halves that face each other do not.
	if gap.Thin() && gap.Smaller >= 2*fewPoints {
		slices.Sort(above)
		slices.Sort(below)
		gap.Width, gap.Smaller = min(gap.Width, width(above[:len(above)/2], below[len(below)/2:])), gap.Smaller/2
	}
	return gap
}

func width(above, below []float64) float64 {
	high, highSpread := stat.MeanStdDev(above, nil)
	low, lowSpread := stat.MeanStdDev(below, nil)
	if !(high > low) {
		return 0
	}
	return min(2*(high-low)/(highSpread+lowSpread), widestGap)
}

// Members lists the points of each of k clusters.
func Members(clusters []int, k int) [][]int {
	members := make([][]int, k)
	for i, c := range clusters {
		members[c] = append(members[c], i)
	}
	return members
}

// Means returns the mean and the size of each of k clusters, none of which is empty.
func Means(points matrix.Dense, clusters []int, k int) (means matrix.Dense, sizes []float32) {
	means, sizes = matrix.New(k, points.Cols), make([]float32, k)
	for i, c := range clusters {
		linear.Add(means.Row(c), points.Row(i))
		sizes[c]++
	}
	for c, size := range sizes {
		linear.Scale(means.Row(c), 1/float64(size))
	}
	return means, sizes
}
