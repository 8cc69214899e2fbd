package novelty

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/prepare/harmony"
)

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

// learnView also returns the held-out samples' measures. It returns neither if too few samples have the view.
func learnView(ctx context.Context, t Training, at int, reference, heldOut []int) (_ *view, _ []measures, err error) {
	team, scaled, v := linear.NewTeam(t.Threads), t.Scaled[at], &view{}
	if len(scaled.Only(reference).Rows()) < fewestReferences {
		return nil, nil, nil
	}
	if v.space, err = learnSpace(ctx, scaled.Only(reference), t.Seed, t.Threads); err != nil {
		return nil, nil, err
	}
	having := func(rows []int) (measured []int) {
		for _, place := range v.steps.Measured(scaled.Only(rows)).Rows() {
			measured = append(measured, rows[place])
		}
		return measured
	}
	if reference = having(reference); len(reference) < fewestReferences || len(having(heldOut)) < fewestHeldOut {
		return nil, nil, nil
	}
	if rows := reference; t.Correctable {
		if t.Batches != nil {
			rows = having(scaled.Rows())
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
	v.habits = habitsOf(measured, math.Sqrt(linear.Dot(points.Data, points.Data)/float64(points.Rows)), v.depthFree())
	v.Standardised = isStandardised(t.Raw[at].Only(reference))
	return v, measured, nil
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
