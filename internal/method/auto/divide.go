package auto

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/facetclust/facet/event"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

const replicates event.Code = "replicates"

// divide is the method.Divider.
func divide(ctx context.Context, job method.Training, state method.State, goal method.Goal) (method.Division, error) {
	job.Progress(method.Progress{Stage: "graph", Epochs: 1})
	l, levels, err := findLevels(ctx, job, state, goal)
	if err != nil {
		return method.Division{}, err
	}
	chosen := best(levels)
	division := l.division(levels, chosen, goal)
	division.Again, division.Capped = again(levels, chosen, goal, l.thinned), goal.Most != 0
	if goal.K == 0 {
		for _, level := range levels {
			division.Candidates = append(division.Candidates, level.Candidate)
		}
	}
	job.Progress(method.Progress{Stage: "graph", Epoch: 1, Epochs: 1})
	return division, nil
}

// findLevels returns the goal's levels, and the landmarks that they divide.
func findLevels(ctx context.Context, job method.Training, state method.State, goal method.Goal) (*landmarks, []level, error) {
	least := max(goal.K, goal.Least)
	all, err := drawLandmarks(ctx, job, state, least)
	if err != nil {
		return nil, nil, err
	}
	thinned, err := all.withoutReplicates(ctx)
	if err != nil {
		return nil, nil, err
	}
	// The groups of replicates are the clusters after all, if about that many are asked for or no gap divides them further.
	if thinned.thinned && thinned.count() > 2*least {
		if levels, err := thinned.levels(ctx, goal); err != nil || goal.K > 0 || levels[best(levels)].Separation == 1 {
			job.Notify(replicates.Warnf("many samples are nearly copies of a few others, as replicates are, so each such group was counted once; "+
				"if those groups are the clusters that you want, give their number as %v", fault.Field("Config.K")))
			return thinned, levels, err
		}
	}
	levels, err := all.levels(ctx, goal)
	return all, levels, err
}

// again returns a method.Division's Again. It makes the same levels with the first generator alone, and does not score them.
func again(first []level, chosen int, goal method.Goal, thinned bool) method.Divider {
	var ks []int
	for _, v := range first {
		ks = append(ks, v.K)
	}
	return func(ctx context.Context, job method.Training, state method.State, _ method.Goal) (method.Division, error) {
		l, err := drawLandmarks(ctx, job, state, 0)
		if err == nil && thinned {
			l, err = l.withoutReplicates(ctx)
		}
		if err != nil {
			return method.Division{}, err
		}
		p, err := l.newPool(ctx, false)
		if err != nil {
			return method.Division{}, err
		}
		possible := slices.Clone(ks)
		for i, k := range ks {
			possible[i] = min(k, l.count())
		}
		levels, err := p.divide(ctx, possible)
		if err != nil {
			return method.Division{}, err
		}
		return l.division(levels, chosen, goal), nil
	}
}

// division keeps the embedding in which the chosen level's clusters hold together best, to place samples in them.
func (l *landmarks) division(levels []level, chosen int, goal method.Goal) method.Division {
	clusters, kept, state := levels[chosen].clusters, l.plain.kept, keep(l.state, plainPrefix)
	if hasNetwork(l.state) && l.learned.cohesion(clusters) > l.plain.cohesion(clusters) {
		kept, state = l.learned.kept, keep(l.state, encoderName, whiteningPrefix)
	}
	rule := partition.NewVote(kept, clusters)
	rule.Lean = partition.NewLean(kept, clusters)
	division := method.Division{State: state, Rule: rule, Partitioner: partition.Leiden}
	if goal.K == 0 {
		division.Levels.Landmarks = kept
		for _, level := range levels {
			division.Levels.Clusters = append(division.Levels.Clusters, level.clusters)
		}
	}
	return division
}

// keep returns the weights, and the matrices whose names have one of the prefixes.
func keep(state method.State, prefixes ...string) method.State {
	kept := maps.Clone(state)
	maps.DeleteFunc(kept, func(name string, _ matrix.Dense) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	kept[method.WeightsName] = state[method.WeightsName]
	return kept
}
