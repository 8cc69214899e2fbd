package novelty

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/prepare/harmony"
)

// A sample's distance is that to its nearest reference samples, set against how far apart those around it lie.
const nearest, around = 3, 10

// view is what a Detector knows of one view.
type view struct {
	space
	// whitening has a row for each column of the reference. It evens out the ways in which neighbours differ.
	whitening, reference matrix.Dense
	// spacings holds each reference sample's mean squared distance to its nearest.
	spacings []float32
	habits
	// excuses holds how much of each new batch's level is put down to its batch effect.
	excuses map[int]float32
}

// habits describes the held-out samples.
type habits struct {
	Distance, Residual, Level norm
	// Evenness is the median of that measure, and Standardised says that the raw columns are z-scores.
	Evenness     float32
	Standardised bool
}

// measures describes one sample in one view.
type measures struct {
	present bool
	// blank says that the raw row is all zeros, and so has no level.
	blank bool
	// residual is the length of what the components leave out. level is the logarithm
	// of the raw values' root mean square, and evenness is their mean size over that root.
	distance, residual, level, evenness float32
}

// norm is the median of a measure, and its spread on either side as a normal variable's.
type norm struct{ Median, Below, Above float32 }

func normOf(values []float32, leastSpread float32) norm {
	const share, deviations = 0.9, 1.28
	if len(values) == 0 {
		return norm{0, math.MaxFloat32, math.MaxFloat32}
	}
	slices.Sort(values)
	median := quantile(values, 0.5)
	below, above := (median-quantile(values, 1-share))/deviations, (quantile(values, share)-median)/deviations
	// With few samples, one side alone may be narrow by chance.
	leastSpread = max(leastSpread, (below+above)/2)
	return norm{median, max(below, leastSpread), max(above, leastSpread)}
}

func (n norm) z(x float32) float64 {
	if x < n.Median {
		return float64(x-n.Median) / float64(n.Below)
	}
	return float64(x-n.Median) / float64(n.Above)
}

// score is the distance in standard units, unless the residual or the level stands out by much more.
func (v *view) score(m measures) float64 {
	const residualDiscount, levelDiscount = 1.5, 2.5
	score := max(v.Distance.z(m.distance), v.Residual.z(m.residual)-residualDiscount)
	if !m.blank {
		score = max(score, math.Abs(v.Level.z(m.level))-levelDiscount)
	}
	return score
}

// bounded keeps a measure of values that overflowed within what can be computed with.
func bounded(x float64) float32 {
	const most = 1e15
	if !(x < most) {
		return most
	}
	return float32(x)
}

// learnView also returns the held-out samples' measures. It returns neither if too few samples have the view.
func learnView(ctx context.Context, t Training, at int, reference, heldOut []int) (_ *view, _ []measures, err error) {
	team, scaled, v := linear.NewTeam(t.Threads), t.Scaled[at], &view{}
	if len(scaled.Only(reference).Rows()) < fewestReferences {
		return nil, nil, nil
	}
	if v.space, err = learnSpace(ctx, scaled.Only(reference), t.Seed, t.Threads); err != nil {
		return nil, nil, err
	}
	scaled = v.steps.Measured(scaled)
	having := func(rows []int) []int {
		return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !scaled.Present[row] })
	}
	if reference = having(reference); len(reference) < fewestReferences || len(having(heldOut)) < fewestHeldOut {
		return nil, nil, nil
	}
	if rows := reference; t.Correctable {
		if t.Batches != nil {
			rows = scaled.Rows()
		}
		if v.correction, err = harmony.Learn(ctx, v.uncorrected(ctx, team, scaled, rows, t.Batches), t.Seed); err != nil {
			return nil, nil, err
		}
	}
	points, _, err := v.corrected(ctx, team, scaled, reference, t.Batches)
	if err != nil {
		return nil, nil, err
	}
	if err := v.learnReference(ctx, points, t.Seed, t.Threads); err != nil {
		return nil, nil, err
	}
	measured, err := v.measure(ctx, team, t.only(heldOut), at)
	if err != nil {
		return nil, nil, err
	}
	v.habits = habitsOf(measured, math.Sqrt(linear.Dot(points.Data, points.Data)/float64(points.Rows)))
	v.Standardised = isStandardised(t.Raw[at].Only(reference))
	return v, measured, nil
}

func habitsOf(measured []measures, radius float64) habits {
	// Differences of a few percent are no news, even where the training samples hardly differ at all.
	const leastSpread, leastLevelSpread = 0.02, 0.05
	h := habits{
		Distance: normOf(collect(measured, false, func(m measures) float32 { return m.distance }), leastSpread),
		Residual: normOf(collect(measured, false, func(m measures) float32 { return m.residual }), leastSpread*bounded(max(radius, 1e-6))),
		Level:    normOf(collect(measured, true, func(m measures) float32 { return m.level }), leastLevelSpread),
	}
	h.Evenness = median(collect(measured, true, func(m measures) float32 { return m.evenness }))
	return h
}

// collect lists one measure of the samples that have the view, and if asked a level.
func collect(measured []measures, needsLevel bool, of func(measures) float32) (values []float32) {
	for _, m := range measured {
		if m.present && !(needsLevel && m.blank) {
			values = append(values, of(m))
		}
	}
	return values
}

// median sorts the values. It is 0 without any.
func median(values []float32) float32 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return quantile(values, 0.5)
}

// learnReference whitens the points, to a mean squared length of 1, and keeps them.
func (v *view) learnReference(ctx context.Context, points matrix.Dense, seed uint64, threads int) error {
	found, err := graph.Others(ctx, points, nearest, threads)
	if err != nil {
		return err
	}
	differences := matrix.New(nearest*points.Rows, points.Cols)
	for i, others := range found.Rows {
		for place, other := range others {
			points.CopyRow(differences.Row(nearest*i+place), i)
			linear.AddScaled(differences.Row(nearest*i+place), -1, points.Row(other))
		}
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	variances, axes, err := m.Leading(m.Covariance(ctx, differences), points.Cols, points.Cols, linear.NewRandom(seed))
	if err != nil {
		return err
	}
	// The ridge is half of the mean variance. Its last term serves where neighbours coincide.
	ridge := linear.Dot(differences.Data, differences.Data)/float64(2*len(differences.Data)) + 1e-6
	for c, variance := range variances {
		linear.Scale(axes.Row(c), 1/math.Sqrt(max(variance, 0)+ridge))
	}
	if length := linear.Length(m.Scores(points, axes, nil).Data); length > 0 {
		linear.Scale(axes.Data, math.Sqrt(float64(points.Rows))/length)
	}
	v.whitening, v.reference, v.spacings = axes, m.ABt(points, axes), make([]float32, points.Rows)
	if found, err = graph.Others(ctx, v.reference, nearest, threads); err != nil {
		return err
	}
	for i, others := range found.Rows {
		v.spacings[i] = float32(v.meanSquare(v.reference.Row(i), others))
	}
	return nil
}

func (v *view) meanSquare(point []float32, others []int) (mean float64) {
	for _, other := range others {
		mean += cluster.SquaredDistance(point, v.reference.Row(other)) / float64(len(others))
	}
	return mean
}

// adapt returns the view with the effects of the samples' new batches, which are those from a number on.
func (v *view) adapt(ctx context.Context, team linear.Team, s Samples, at, known int, seed uint64) (_ *view, err error) {
	if s.Batches == nil || slices.Max(s.Batches) < known {
		return v, nil
	}
	adapted, scaled := *v, v.steps.Measured(s.Scaled[at])
	if adapted.correction, err = v.correction.Extend(ctx, v.uncorrected(ctx, team, scaled, scaled.Rows(), s.Batches), seed); err != nil {
		return nil, err
	}
	members := map[int][]int{}
	for _, row := range scaled.Rows() {
		members[s.Batches[row]] = append(members[s.Batches[row]], row)
	}
	maps.DeleteFunc(members, func(batch int, rows []int) bool { return batch < known || len(rows) < harmony.SmallestNewBatch })
	adapted.batchCentres, adapted.excuses = map[int]centre{}, map[int]float32{}
	for batch, rows := range members {
		measured := make([]measures, len(rows))
		var entries matrix.Entries
		for i, row := range rows {
			measured[i].readLevel(&entries, s.Raw[at], row)
		}
		// Further off than this factor, the steps before the correction have distorted the values past its help.
		const mostExcused = 4
		bound := float32(math.Log(mostExcused))
		adapted.excuses[batch] = min(max(median(collect(measured, true, func(m measures) float32 { return m.level }))-v.Level.Median, -bound), bound)
		adapted.batchCentres[batch] = v.meanOf(scaled.Only(rows))
	}
	return &adapted, ctx.Err()
}

// measure returns an element for each sample.
func (v *view) measure(ctx context.Context, team linear.Team, s Samples, at int) ([]measures, error) {
	const chunkRows = 1 << 14
	scaled := v.steps.Measured(s.Scaled[at])
	measured, bias := make([]measures, len(scaled.Present)), linear.EuclideanBias(v.reference)
	for rows := range slices.Chunk(scaled.Rows(), chunkRows) {
		points, residuals, err := v.corrected(ctx, team, scaled, rows, s.Batches)
		if err != nil {
			return nil, err
		}
		err = team.EachBlock(ctx, len(rows), blockRows, func(m *linear.Multiplier, from, to int) {
			whitened := matrix.Collect(m.Scores(points.Slice(from, to), v.whitening, nil))
			closeness := m.Scores(whitened, v.reference, bias)
			var entries matrix.Entries
			for i, row := range rows[from:to] {
				one := &measured[row]
				one.distance, one.residual = v.distance(whitened.Row(i), closeness.Row(i)), bounded(math.Sqrt(residuals[from+i]))
				if one.readLevel(&entries, s.Raw[at], row); v.excuses != nil {
					one.level -= v.excuses[s.Batches[row]]
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return measured, ctx.Err()
}

// distance takes a whitened point, and its closeness to each reference sample. It goes halfway to the local
// outlier factor of Breunig et al., "LOF: Identifying Density-Based Local Outliers", since classes differ in their spread.
func (v *view) distance(point, closeness []float32) float32 {
	const leastSpacing = 0.01
	others := highest(closeness, around)
	spacing := leastSpacing
	for _, other := range others {
		spacing += float64(v.spacings[other]) / float64(len(others))
	}
	return bounded(math.Sqrt(v.meanSquare(point, others[:min(nearest, len(others))]) / math.Sqrt(spacing)))
}

// highest returns the places of the count highest values, the highest first.
func highest(values []float32, count int) []int {
	places, lowest := make([]int, 0, count+1), float32(0)
	for j, x := range values {
		if len(places) == count && !(x > lowest) {
			continue
		}
		at := len(places)
		for at > 0 && x > values[places[at-1]] {
			at--
		}
		places = slices.Insert(places, at, j)
		places = places[:min(len(places), count)]
		lowest = values[places[len(places)-1]]
	}
	return places
}

func (m *measures) readLevel(entries *matrix.Entries, raw prepare.View, row int) {
	entries.Read(raw.Values, row)
	var sizes, squares float64
	for _, x := range entries.Values {
		sizes, squares = sizes+math.Abs(float64(x)), squares+float64(x)*float64(x)
	}
	if m.present, m.blank = true, squares == 0; !m.blank {
		columns := float64(raw.Columns())
		m.level, m.evenness = float32(math.Log(squares/columns)/2), float32(sizes/math.Sqrt(squares*columns))
	}
}
