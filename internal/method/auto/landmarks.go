package auto

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

// A sample has up to manyLinks neighbours in a graph. Half as many, viewLinks, show finer borders and keep small clusters whole.
const manyLinks, viewLinks = 20, manyLinks / 2

// linksAmong is manyLinks, or fewer in small data, where a cluster may have few members.
func linksAmong(samples int) int { return max(min(manyLinks, int(math.Sqrt(float64(samples)))), 2) }

// landmarks are the samples that are divided into clusters. All others are placed among them.
type landmarks struct {
	job   method.Job
	state method.State
	in    inputs
	views []view
	// thinned says that they hold only one of each group of replicates.
	thinned bool
	// learned is empty without a network.
	plain, learned embedded
	// inViews holds the neighbours in each view, and shares how much each counts. They sum to 1.
	inViews []graph.Neighbours
	shares  []float64
	// even holds the views side by side, evened out and with the absent ones filled in.
	even matrix.Dense
}

// embedded is the landmarks in one embedding. The clusters are found among the blurred ones, and the rule is made of the others.
type embedded struct {
	blurred, kept matrix.Dense
	nearest       graph.Neighbours
}

func (l *landmarks) count() int { return l.plain.blurred.Rows }

// fewLinks is half of linksAmong the landmarks, but enough to hold a cluster together.
func (l *landmarks) fewLinks() int {
	return min(max(linksAmong(l.count())/2, partition.SmallestIsland), linksAmong(l.count()))
}

// drawLandmarks takes enough of them for the given number of clusters.
func drawLandmarks(ctx context.Context, job method.Training, state method.State, clusters int) (*landmarks, error) {
	in, err := newInputs(job.Job, state)
	if err != nil {
		return nil, err
	}
	views, err := in.cover(ctx, job.Job, state, max(job.Settings.(*settings).Landmarks, clusters))
	if err != nil {
		return nil, err
	}
	if views[0].Rows < clusters {
		return nil, fault.Input.Errorf("%v is %d but only %d samples have values in the views that are used: ask for fewer clusters", fault.Field("Config.K"), clusters, views[0].Rows)
	}
	l := landmarks{job: job.Job, state: state, in: in, shares: in.shares(job, state)}
	return l.with(ctx, views)
}

// shares are equal, so that the views' own graphs are a check on the weights that were learned. Those of a user hold everywhere.
func (in inputs) shares(job method.Training, state method.State) (shares []float64) {
	weights, total := state.Weights(len(job.Views)), 0.0
	for _, v := range in {
		if !hasGivenWeights(job) {
			weights[v] = 1
		}
		total += weights[v]
	}
	for _, v := range in {
		shares = append(shares, weights[v]/total)
	}
	return shares
}

// with returns a copy that has the given samples as its landmarks.
func (l *landmarks) with(ctx context.Context, views []view) (_ *landmarks, err error) {
	job, state, in := l.job, l.state, l.in
	l = &landmarks{job: job, state: state, in: in, shares: l.shares, views: views}
	blurred, changed := in.blur(job, views, state)
	embed := func(compile func(method.Job, inputs, method.State) (embedder, error)) (e embedded, err error) {
		embed, err := compile(job, in, state)
		if err != nil {
			return e, err
		}
		if e.blurred, err = embed(ctx, blurred); err != nil {
			return e, err
		}
		if e.kept = e.blurred; changed {
			if e.kept, err = embed(ctx, views); err != nil {
				return e, err
			}
		}
		e.nearest, err = graph.Others(ctx, e.blurred, linksAmong(e.blurred.Rows), job.Threads)
		return e, err
	}
	if l.plain, err = embed(plainEmbedder); err != nil {
		return nil, err
	}
	if hasNetwork(state) {
		if l.learned, err = embed(learnedEmbedder); err != nil {
			return nil, err
		}
	}
	for _, v := range in.evenOut(blurred, state) {
		nearest, err := graph.OthersAmong(ctx, v.Dense, v.rows(), linksAmong(v.Rows), job.Threads)
		if err != nil {
			return nil, err
		}
		l.inViews = append(l.inViews, nearest)
	}
	l.even = join(in.evenOut(in.fill(blurred, state), state))
	return l, nil
}

// withoutReplicates returns l itself unless replicates are common.
func (l *landmarks) withoutReplicates(ctx context.Context) (*landmarks, error) {
	kept, err := subjects(ctx, l.plain.blurred, l.plain.nearest, l.job.Threads)
	if err != nil || kept == nil {
		return l, err
	}
	thinned, err := l.with(ctx, only(l.views, kept))
	if err == nil {
		thinned.thinned = true
	}
	return thinned, err
}

// cohesion sums, over the clusters, the share of their members' links that stay among them. So a rare cluster counts as much as any.
func (e embedded) cohesion(clusters []int) (sum float64) {
	for _, c := range graph.CohesionByCluster(e.nearest.First(viewLinks).Rows, clusters, slices.Max(clusters)+1) {
		sum += c.Within / max(c.Links, 1)
	}
	return sum
}
