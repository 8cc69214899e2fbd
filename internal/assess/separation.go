package assess

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
)

// A border has a clarity of Apart where a gap begins, and of touching between two normal classes that overlap. Clusters
// with a separation under faintest are cuts through one cloud, but for a few outliers.
const (
	Apart    = 0.5
	touching = 0.25
	faintest = 0.1
)

// Separation says how far gaps divide some clusters.
type Separation struct {
	// Clarity runs from 0 to 1. It is the mean, over the pairs of samples in different clusters, of that of the border between them.
	Clarity float64
	// split is the share of all pairs that are in different clusters.
	split float64
}

// border is the weakest one among so many clusters as are left. It divides so many pairs of samples.
type border struct {
	left           int
	clarity, pairs float64
}

// borders merges the two least distinct clusters, again and again, and yields each border that goes. To judge
// them only as they stand would not do: any cloud in many dimensions is a little thinner where two of many parts meet.
func (g Ground) borders(clusters []int) iter.Seq[border] {
	return func(yield func(border) bool) {
		if g.Points.Rows == 0 {
			return
		}
		m := linear.NewMultiplier(1)
		defer m.Close()
		borders, members := partition.NewBorders(m, g.Points, g.Nearest, clusters), cluster.Members(clusters, slices.Max(clusters)+1)
		for _, left := borders.Clusters(); left > 1; left-- {
			pair, distinctness := borders.Weakest()
			a, b := members[pair[0]], members[pair[1]]
			if !yield(border{left, g.clarity(m, a, b, distinctness), float64(2 * len(a) * len(b))}) {
				return
			}
			borders.Merge(pair)
			members[pair[0]] = slices.Concat(a, b)
		}
	}
}

// Groups counts the clusters that are left once those without any sign of a border are merged.
func (g Ground) Groups(clusters []int) int {
	for b := range g.borders(clusters) {
		if b.clarity > 0 {
			return b.left
		}
	}
	return 1
}

// Separation weighs the clarity of each border by the pairs of samples that it divides.
func (g Ground) Separation(clusters []int) Separation {
	if g.Points.Rows == 0 {
		return Separation{}
	}
	all := float64(len(clusters) * len(clusters))
	pairs := all
	for _, rows := range cluster.Members(clusters, slices.Max(clusters)+1) {
		pairs -= float64(len(rows) * len(rows))
	}
	s, unmerged := Separation{split: pairs / all}, 1.0
	// Once every border is a gap, those of larger groups are no less clear.
	var floor float64
	for b := range g.borders(clusters) {
		clarity, share := max(b.clarity, floor), b.pairs/pairs
		if clarity >= Apart {
			floor = clarity
		}
		if s.Clarity, unmerged = s.Clarity+share*clarity, unmerged-share; floor >= 1 {
			break
		}
	}
	s.Clarity = min(s.Clarity+floor*max(unmerged, 0), 1)
	return s
}

// clarity is Apart for two normal classes about 3.5 standard deviations apart, and rises to 1 at about 5.5.
func (g Ground) clarity(m *linear.Multiplier, a, b []int, distinctness float64) float64 {
	const (
		// The parts of one cloud may reach a distinctness of 1, but not this.
		sure = 1.15
		// Towards each other, the halves of a round cloud have under flat times the variance that they have in other
		// directions, and the parts of a gradient over inLine times.
		flat, inLine = 0.6, 2
		// The halves of a normal cloud have a width of normalHalves, with a standard error of a third of chance over the root of their size.
		normalHalves, chance = 2.65, 4.5
		// Classes that overlap are cut short towards each other, and so are skewed outwards. The halves of an evenly filled shape are not.
		leastSkew = 0.2
	)
	// From this elongation, groups lie on a line. Two stretches of one may have no links between them by chance, or if one is all copies.
	const line = 10
	elongation, skew := g.shape(m, a, b)
	if math.IsInf(distinctness, 1) && (elongation < line || g.dips(a, b)) {
		return 1
	}
	gap := cluster.MeasureGap(m, g.Points, a, b)
	if elongation >= inLine {
		// A gradient may be evenly filled, and so needs the wider gap. One that piles up at a floor has that, but no dip.
		if distinctness = gap.Certainty(); !g.dips(a, b) {
			return 0
		}
	}
	switch {
	case distinctness >= sure:
		return min(Apart+distinctness-sure, 1)
	case distinctness >= 1, elongation > flat && elongation < inLine && skew > leastSkew && gap.Width > normalHalves+chance/math.Sqrt(float64(gap.Smaller)):
		return touching
	}
	return 0
}

// dips says that somewhere between the means of two groups, their points are clearly fewer than about either mean.
func (g Ground) dips(a, b []int) bool {
	const bins, fewer = 4, 0.75
	from, line := linear.Centre(matrix.Take(g.Points, a)), linear.Centre(matrix.Take(g.Points, b))
	linear.AddScaled(line, -1, from)
	start, length := linear.Dot(from, line), linear.Dot(line, line)
	// The means are in the middle of the first bin and of the last.
	var counts [bins + 1]float64
	for _, row := range slices.Concat(a, b) {
		if bin := math.Round(bins * (linear.Dot(g.Points.Row(row), line) - start) / length); bin >= 0 && bin <= bins {
			counts[int(bin)]++
		}
	}
	return slices.Min(counts[1:bins]) <= fewer*min(counts[0], counts[bins])
}

// shape describes two groups along the line between their means: their variance there over that in
// a typical other direction, and their skewness away from each other.
func (g Ground) shape(m *linear.Multiplier, a, b []int) (elongation, skew float64) {
	centred := matrix.Take(g.Points, slices.Concat(a, b))
	direction := linear.Centre(centred.Slice(0, len(a)))
	linear.AddScaled(direction, -1, linear.Centre(centred.Slice(len(a), centred.Rows)))
	linear.Normalise(direction)
	var along float64
	places := make([]float64, centred.Rows)
	for i := range places {
		places[i] = linear.Dot(centred.Row(i), direction)
		linear.AddScaled(centred.Row(i), -float32(places[i]), direction)
		if along += places[i] * places[i]; i >= len(a) {
			places[i] = -places[i]
		}
	}
	// The scatter's squares over its trace are its typical eigenvalue.
	scatter := m.AtB(centred, centred)
	if squares := linear.Dot(scatter.Data, scatter.Data); squares > 0 && centred.Cols > 1 {
		return along * linear.Dot(centred.Data, centred.Data) / squares, stat.Skew(places, nil)
	}
	return math.Inf(1), 0
}

// HasClusters is the one test of whether the data has any. It takes the separation of a fit's. A poor fit
// says nothing against the data, so without one it also tries k-means on the ground, coarse and fine.
func (g Ground) HasClusters(ctx context.Context, ofFit Separation, seed uint64, threads int) (bool, error) {
	const restarts, rowsPerCluster = 3, 10
	if ofFit.Clarity >= faintest {
		return true, nil
	}
	for _, k := range []int{2, 8} {
		if k*rowsPerCluster > g.Points.Rows {
			break
		}
		centres, err := cluster.KMeans(ctx, g.Points, k, cluster.KMeansOptions{Restarts: restarts, Seed: seed, Threads: threads})
		if err != nil {
			return false, err
		}
		// K-means gives a cluster to a few outliers, which split few pairs.
		clusters, _ := cluster.Assign(g.Points, centres)
		if s := g.Separation(clusters); s.Clarity*s.split >= faintest {
			return true, nil
		}
	}
	return false, nil
}
