package report

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/prepare"
)

const (
	// Only the maxExamined most important views are looked at alone.
	maxExamined = 12
	// They share what the embedding's map leaves of mapBudget points, or at least minViewBudget.
	mapBudget     = 19000
	minViewBudget = 9000
	maxViewRows   = 3000
	// Very wide views get fewer rows, down to wideViewRows, so as to hold at most maxViewCells together.
	maxViewCells = 20_000_000
	wideViewRows = 500
	// minViewRows is the fewest samples from which a view can be mapped.
	minViewRows = 2

	components     = 50
	kMeansRestarts = 3
)

// viewProfile describes one view.
type viewProfile struct {
	output.View
	Importance float64
	Kind       dataset.Kind
	Transform  string
	// Cohesion is nil if the view was not looked at alone.
	Cohesion *cohesion
	discrete bool
}

// SetAside reports whether the fit gave the view a weight of 0.
func (v viewProfile) SetAside() bool { return v.Weight != nil && *v.Weight == 0 }

// viewSample is a sample of one view, as its principal components.
type viewSample struct {
	view int
	// points are places in the analysis' rows, and values has a row for each.
	points []int
	values matrix.Dense
}

// examineViews maps and clusters each view alone, and measures how well the clusters hold together in the input.
func (a *analysis) examineViews(ctx context.Context) error {
	for v, view := range a.Run.Views {
		a.Views = append(a.Views, viewProfile{View: view, Importance: a.Result.Importance[v]})
	}
	for v, kind := range a.Result.Model.Kinds() {
		a.Views[v].Kind, a.Views[v].Transform = kind, a.Result.Model.Transforms()[v]
	}
	examined := a.viewsByImportance()[:min(len(a.Views), maxExamined)]
	slices.Sort(examined)
	limit := a.rowsPerView(examined)
	var (
		samples   []viewSample
		groupings []grouping
	)
	for _, v := range examined {
		points := a.pointsWith(v, limit)
		if len(points) < minViewRows {
			continue
		}
		s, err := a.reduce(ctx, v, points)
		if err != nil {
			return err
		}
		if len(s.points) < minViewRows {
			continue
		}
		alone, err := a.examine(ctx, s)
		if err != nil {
			return err
		}
		samples, groupings = append(samples, s), append(groupings, alone)
	}
	if len(samples) == 0 {
		return nil
	}
	if err := a.compare(append(groupings, grouping{len(a.Views), pick(a.Result.Clusters, a.rows)})); err != nil {
		return err
	}
	var err error
	joined := a.join(samples, min(limit, len(a.rows)))
	a.Cohesion, err = a.cohesionOf(ctx, joined, a.rows[:joined.Rows])
	return err
}

// rowsPerView is how many samples of each examined view there is time for.
func (a *analysis) rowsPerView(examined []int) int {
	columns := 0
	for _, v := range examined {
		columns += a.Views[v].Features
	}
	return min(max(mapBudget-len(a.rows), minViewBudget)/len(examined), max(maxViewCells/columns, wideViewRows), maxViewRows)
}

// viewsByImportance returns the views' places, the most important first.
func (a *analysis) viewsByImportance() []int {
	order := upTo(len(a.Views))
	slices.SortStableFunc(order, func(v, w int) int { return descending(a.Views[v].Importance, a.Views[w].Importance) })
	return order
}

// pointsWith returns the places of the first rows that have a view.
func (a *analysis) pointsWith(view, limit int) []int {
	var points []int
	for point, row := range a.rows {
		if len(points) < limit && a.Data.Views[view].Has(row) {
			points = append(points, point)
		}
	}
	return points
}

// reduce scales some points of a view as the fit did, and prepares them as the default method does, so that
// neither depth nor filled cells shape them. It leaves out those that prove not to have been measured.
func (a *analysis) reduce(ctx context.Context, view int, points []int) (viewSample, error) {
	input, rows := a.Data.Views[view], pick(a.rows, points)
	sample := prepare.View{
		Values: matrix.Pick(input.Values, rows), Observed: matrix.Pick(input.Observed(), rows),
		Present: slices.Repeat([]bool{true}, len(rows)), Kind: prepare.Kind(input.Kind), Declared: input.Kind != "",
	}
	scaling, err := prepare.Scale(ctx, sample, a.Views[view].Scale)
	if err != nil {
		return viewSample{}, err
	}
	sample = scaling.Lazily(sample)
	reduction, reduced, err := prepare.Reduction{Components: components, Roots: true}.Learn(ctx, sample, a.Run.Seed, a.threads)
	if err != nil {
		return viewSample{}, err
	}
	measured := reduction.Measured(sample).Rows()
	values, err := reduction.Apply(ctx, linear.NewTeam(a.threads), sample.Only(measured))
	// Every view gets rows of about the same length, and a wide one of just the same, since there lengths are mostly noise.
	if length := linear.Length(values.Data); length > 0 {
		linear.Scale(values.Data, math.Sqrt(float64(values.Rows))/length)
	}
	for i := 0; !reduced.Narrow && i < values.Rows; i++ {
		linear.Normalise(values.Row(i))
	}
	return viewSample{view, pick(points, measured), values}, err
}

// examine adds a view's map and cohesion, and returns the groups that k-means finds in it alone.
func (a *analysis) examine(ctx context.Context, s viewSample) (grouping, error) {
	if err := a.mapView(ctx, s); err != nil {
		return grouping{}, err
	}
	within, err := a.cohesionOf(ctx, s.values, pick(a.rows, s.points))
	if err != nil {
		return grouping{}, err
	}
	profile := &a.Views[s.view]
	profile.Cohesion, profile.discrete = &within, isDiscrete(profile.Kind, a.Data.Views[s.view].Values, pick(a.rows, s.points))
	options := cluster.KMeansOptions{Restarts: kMeansRestarts, Seed: a.Run.Seed, Threads: a.threads}
	centres, err := cluster.KMeans(ctx, s.values, min(a.Run.K, s.values.Rows), options)
	if err != nil {
		return grouping{}, err
	}
	alone := grouping{s.view, slices.Repeat([]int{-1}, len(a.rows))}
	groups, _ := cluster.Assign(s.values, centres)
	for i, point := range s.points {
		alone.groups[point] = groups[i]
	}
	return alone, nil
}

// join puts the first count points' views side by side, weighted by importance. An absent view is at its mean, 0.
func (a *analysis) join(samples []viewSample, count int) matrix.Dense {
	views := make([]matrix.Dense, len(samples))
	for v, s := range samples {
		views[v] = matrix.New(count, s.values.Cols)
		for i, point := range s.points {
			if point < count {
				copy(views[v].Row(point), s.values.Row(i))
			}
		}
		linear.Scale(views[v].Data, math.Sqrt(a.Views[s.view].Importance))
	}
	return matrix.Join(views)
}
