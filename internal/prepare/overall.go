package prepare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/seq"
)

// A sample's overall level is the mean of its values, on a logarithmic scale if none is negative. It may be a matter of
// depth or loading, or it may be the finding. Neither the kind of a view nor the size of the level tells which.

const (
	// measuredRows is how many rows a flaw is measured on.
	measuredRows = 600
	// leadingComponents is how many components clusters are looked for in.
	leadingComponents = 16
	// wide is so many features that a factor on all of them comes from the instrument.
	wide = 200
)

// overall holds the levels of some rows.
type overall struct {
	// rows rise by their levels, and the first lower of them are the lower group.
	rows   []int
	levels []float32
	lower  int
	// parted says that a gap divides the two groups.
	parted bool
	// values is the view on the scale of the levels.
	values matrix.Source
}

// overall measures the view as it is now. It has no rows if the view is too small to tell a level from a profile.
func (l *learner) overall() (o overall) {
	const fewestRows = 4 * partition.SmallestIsland
	p := l.profile()
	logs, places := !p.negative(), make([]int, 0, p.rows)
	for i, row := range l.rows {
		if _, blank := slices.BinarySearch(p.blank, row); !blank {
			places = append(places, i)
		}
	}
	if len(places) < fewestRows || len(p.columns) <= narrow {
		return overall{}
	}
	places = matrix.Sample(places, measuredRows, linear.NewRandom(0))
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(p.levels[a], p.levels[b]) })
	levels := make([]float64, len(places))
	for at, i := range places {
		if levels[at] = p.levels[i]; logs {
			levels[at] = math.Log(levels[at])
		}
		o.rows, o.levels = append(o.rows, l.rows[i]), append(o.levels, float32(levels[at]))
	}
	if o.values = l.view.WithGaps(); logs {
		o.values = logged(o.values)
	}
	// Totals of a few flags or counts have gaps by their nature.
	if o.lower, o.parted = splitSorted(levels); !o.parted || len(slices.Compact(levels)) <= min(mostLevels, len(levels)/3) {
		o.lower, o.parted = len(levels)/2, false
	}
	return o
}

// splitSorted returns how many of some rising values are the lower of the two groups that fit them best, and whether a gap parts those.
func splitSorted(values []float64) (lower int, parted bool) {
	mean, sum, best := stat.Mean(values, nil), 0.0, 0.0
	for i, x := range values[:len(values)-partition.SmallestIsland] {
		sum += x - mean
		if between := sum * sum / float64((i+1)*(len(values)-i-1)); i+1 >= partition.SmallestIsland && between > best {
			lower, best = i+1, between
		}
	}
	if lower == 0 {
		return 0, false
	}
	low, lowSpread := stat.MeanStdDev(values[:lower], nil)
	high, highSpread := stat.MeanStdDev(values[lower:], nil)
	gap := cluster.Gap{Width: 2 * (high - low) / (lowSpread + highSpread), Smaller: min(lower, len(values)-lower)}
	return lower, gap.Certainty() > 1
}

// isFactor says that nearly all features rise with the level. Classes that differ in some features move the level too.
func (l *learner) isFactor(o overall) bool {
	const nearlyAll, fewestEntries = 0.9, 5
	_, columns := o.values.Dims()
	sums, entries := make([]struct{ value, product, gaps, gapLevel float64 }, columns), make([]int, columns)
	var row matrix.Entries
	var total float64
	for i, at := range o.rows {
		level := float64(o.levels[i] - o.levels[o.lower])
		total += level
		row.Read(o.values, at)
		for place, j := range row.Columns {
			if s, x := &sums[j], row.Values[place]; isGap(x) {
				s.gaps, s.gapLevel = s.gaps+1, s.gapLevel+level
			} else {
				s.value, s.product, entries[j] = s.value+float64(x), s.product+float64(x)*level, entries[j]+1
			}
		}
	}
	var rising, tested float64
	for j, s := range sums {
		if entries[j] < fewestEntries {
			continue
		}
		if tested++; s.product > s.value*(total-s.gapLevel)/(float64(len(o.rows))-s.gaps) {
			rising++
		}
	}
	return tested > narrow && rising >= nearlyAll*tested
}

// settleLevel returns the components without the direction in which the level moves the samples, if the level is a flaw.
// It is one if it is a factor on all features, would make clusters or drown them, and has something else beneath it.
// Where equal totals have removed most of it, the gap must still show in the components, and cut off more than a tail of poor samples.
func (l *learner) settleLevel(o overall, c components, equalTotals bool) (_ components, removed bool) {
	// dominant is a ratio of the first two variances, and tail a share of the samples.
	const dominant, tail = 5, 0.1
	if o.rows == nil || len(c.variances) < 2 || !o.parted && c.variances[0] < dominant*c.variances[1] || !l.isFactor(o) {
		return c, false
	}
	direction, along := l.directionOf(o, c)
	if lower, parted := splitSorted(along); equalTotals && (!parted || float64(min(lower, len(along)-lower)) < tail*float64(len(along))) {
		return c, false
	}
	rest := l.without(c, direction)
	if l.err != nil {
		return c, false
	}
	// In a small panel the level is often the finding, so only gaps that are certain count against it.
	if len(c.spreads) >= wide && rest.aboveNoise() || !l.batched && l.groupsWithClusters(o, rest, cluster.Gap.Certainty) == 2 {
		l.evensLengths = l.growsWithLevel(o, rest)
		return rest, true
	}
	return c, false
}

func (c components) aboveNoise() bool {
	// The first component of noise often passes the edge by a little.
	const clearly = 1.5
	n := c.noise()
	return c.variances[0] > clearly*n.variance*n.edge()
}

// growsWithLevel says that the higher samples lie further out, as where the level multiplies the values and is not added to them.
func (l *learner) growsWithLevel(o overall, c components) bool {
	const further = 1.3
	points := l.scores(c, o.rows).Left(leadingComponents)
	lower, higher := points.Slice(0, o.lower), points.Slice(o.lower, points.Rows)
	return linear.Length(higher.Data)/math.Sqrt(float64(higher.Rows)) > further*linear.Length(lower.Data)/math.Sqrt(float64(lower.Rows))
}

// totalsAreTheFinding is for a view that was taken for counts, and has lost its totals. They are the finding if they part
// the samples, and clusters do not stand on both sides. In a wide view of concentrations, nothing else may show at all.
func (l *learner) totalsAreTheFinding(o overall, c components, whole bool) bool {
	isWide := len(c.spreads) >= wide
	if !o.parted || isWide && whole || !l.isFactor(o) {
		return false
	}
	if isWide {
		return !c.aboveNoise()
	}
	// In true counts, the shallow samples may be too noisy to show their clusters.
	groups := l.groupsWithClusters(o, c, cluster.Gap.Distinctness)
	return groups == 0 || groups == 1 && !whole
}

// groupsWithClusters counts those of the lower and the higher group that have clusters in the components.
func (l *learner) groupsWithClusters(o overall, c components, measure func(cluster.Gap) float64) (count int) {
	const clustered = 0.1
	m, points := linear.NewMultiplier(1), l.scores(c, o.rows)
	defer m.Close()
	// Grades near their floor, where the lower samples lie, have gaps by their nature.
	Blur(m, points, seq.UpTo(points.Rows), c.ofSteps(l.levels), linear.NewRandom(0))
	points = points.Left(leadingComponents)
	for _, group := range []matrix.Dense{points.Slice(0, o.lower), points.Slice(o.lower, points.Rows)} {
		share, err := partition.ShareAcrossGaps(l.ctx, group, measure, l.threads)
		if l.err = cmp.Or(l.err, err); share >= clustered {
			count++
		}
	}
	return count
}

// scores returns the components of some rows.
func (l *learner) scores(c components, rows []int) matrix.Dense {
	points := matrix.New(len(rows), c.axes.Rows)
	err := l.projection(c).project(l.ctx, linear.NewTeam(l.threads), l.view.Values, rows, func(i int, projected []float32) { copy(points.Row(i), projected) })
	l.err = cmp.Or(l.err, err)
	return points
}

// directionOf returns the direction in which the level moves the components, at a length of 1, and the rows' places along it in rising order.
func (l *learner) directionOf(o overall, c components) (direction matrix.Dense, along []float64) {
	points := l.scores(c, o.rows)
	linear.Centre(points)
	direction = matrix.New(1, points.Cols)
	for i, level := range o.levels {
		linear.AddScaled(direction.Data, level-o.levels[o.lower], points.Row(i))
	}
	linear.Normalise(direction.Data)
	const rounds = 4
	for range rounds {
		l.matchAcross(o, points, direction.Data)
	}
	for i := range points.Rows {
		along = append(along, linear.Dot(points.Row(i), direction.Data))
	}
	slices.Sort(along)
	return direction, along
}

// matchAcross improves a direction in place, from pairs of a lower and a higher sample that are alike but for it. The covariance with the
// level would also hold any class that is commoner on one side, and to remove that would move the two sides of every class apart.
func (l *learner) matchAcross(o overall, points matrix.Dense, direction []float32) {
	// Pairs over far times the median distance apart are of a class that one side lacks.
	const partners, far = 3, 1.5
	rest := matrix.Collect(points)
	for i := range rest.Rows {
		linear.AddScaled(rest.Row(i), -float32(linear.Dot(rest.Row(i), direction)), direction)
	}
	rest = rest.Left(leadingComponents)
	nearest, err := graph.Euclidean.Search(l.ctx, rest.Slice(0, o.lower), rest.Slice(o.lower, rest.Rows), partners, l.threads)
	if l.err = cmp.Or(l.err, err); l.err != nil {
		return
	}
	distances := slices.Sorted(slices.Values(slices.Concat(nearest.Distances...)))
	clear(direction)
	for low, others := range nearest.Rows {
		for rank, other := range others {
			if high := o.lower + other; nearest.Distances[low][rank] <= far*distances[len(distances)/2] {
				linear.AddScaled(direction, o.levels[high]-o.levels[low], points.Row(high))
				linear.AddScaled(direction, o.levels[low]-o.levels[high], points.Row(low))
			}
		}
	}
	linear.Normalise(direction)
}

// without returns the principal components of what is orthogonal to a direction among the components.
func (l *learner) without(c components, direction matrix.Dense) components {
	m := linear.NewMultiplier(l.threads)
	defer m.Close()
	// The rows of root are the components' deviations less their parts along the direction, so its square is the covariance that remains.
	count, moved := len(c.variances), matrix.New(1, len(c.variances))
	root := matrix.New(count, count)
	for a, variance := range c.variances {
		root.Row(a)[a] = 1
		linear.AddScaled(root.Row(a), -direction.Data[a], direction.Data)
		linear.Scale(root.Row(a), math.Sqrt(variance*float64(count)))
		moved.Data[a] = float32(variance) * direction.Data[a]
	}
	variances, turn, err := m.Leading(m.Covariance(l.ctx, root), count-1, count, l.random)
	if l.err = cmp.Or(l.err, err); l.err != nil {
		return c
	}
	loadings, covariances, along := m.AB(direction, c.axes).Data, m.AB(moved, c.axes).Data, linear.Dot(moved.Data, direction.Data)
	c.variances, c.axes, c.spreads = variances, m.AB(turn, c.axes), slices.Clone(c.spreads)
	for j, loading := range loadings {
		c.spreads[j] = max(c.spreads[j]-float64(loading)*(2*float64(covariances[j])-float64(loading)*along), 0)
	}
	return c
}
