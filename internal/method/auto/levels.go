package auto

import (
	"cmp"
	"context"
	"math"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/seq"
)

// level divides the landmarks into K clusters.
type level struct {
	method.Candidate
	clusters []int
	// agreements holds each cluster's mean Jaccard index with the most similar cluster of each member of the pool.
	agreements []float64
}

// levels returns those of the goal, from coarse to fine. The level at a k is the same whatever the goal.
func (l *landmarks) levels(ctx context.Context, goal method.Goal) ([]level, error) {
	p, err := l.newPool(ctx, true)
	if err != nil {
		return nil, err
	}
	least := cmp.Or(goal.K, goal.Least, 2)
	ks := seq.UpTo(max(min(goal.Most, l.count()-1), least) + 1)[least:]
	if goal.K == 0 && goal.Most == 0 {
		err = linear.NewTeam(p.threads).Try(ctx, len(p.generators), func(_ *linear.Multiplier, g int) (err error) {
			if g == 0 {
				ks, err = l.ladder(ctx, p.generators[g], least)
			} else {
				// The others will need this run in any case.
				_, err = p.generators[g].At(ctx, 1)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	levels, err := p.divide(ctx, ks)
	if err != nil || goal.K > 0 {
		return levels, err
	}
	return levels, linear.NewTeam(p.threads).Each(ctx, len(levels), func(m *linear.Multiplier, i int) {
		v := &levels[i]
		gaps := partition.NewBorders(m, p.direct.Components, l.plain.nearest.Rows, v.clusters).Narrowest()
		v.score(p.generators[0].Graph().Cohesion(v.clusters), gaps, partition.Hides(v.clusters, p.islands))
	})
}

// passed is the share of its peak at which the modularity shows that clusters are only being cut up.
const passed = 0.95

// ladder lists the numbers of clusters that are tried unless others are asked for. It doubles the resolution, and takes the
// number of communities at each, and every smaller one up to everyK. It ends where the modularity has clearly passed its peak.
func (l *landmarks) ladder(ctx context.Context, search *partition.CommunitySearch, least int) ([]int, error) {
	const everyK = 30
	modularity := func(found partition.Communities) float64 {
		return search.Graph().Cohesion(found.Of).Total().Modularity()
	}
	ks, peak := []int{least}, 0.0
	for resolution := 1.0; ; resolution *= 2 {
		found, err := search.At(ctx, resolution)
		if err != nil {
			return nil, err
		}
		peak = max(peak, modularity(found))
		most := min(found.Count, l.count()/partition.SmallestIsland)
		for k := ks[len(ks)-1] + 1; k < min(most, everyK+1); k++ {
			// The peak is at a resolution of 1, so none of the levels below that has passed it.
			if ks = append(ks, k); resolution == 1 {
				continue
			}
			if between, err := search.Exactly(ctx, k); err != nil || modularity(between) <= passed*peak {
				return ks, err
			}
		}
		if most > ks[len(ks)-1] {
			ks = append(ks, most)
		}
		if modularity(found) <= passed*peak || most < found.Count {
			return ks, nil
		}
	}
}

// score sums, over a level's clusters, modularity × agreement × separation². Modularity rises with each split that the
// neighbours show, but also where one cloud is cut in two. The pool seldom agrees on such a cut, and no gap lies along it.
func (v *level) score(cohesions graph.Cohesions, gaps []float64, hidesIsland bool) {
	// The parts of one cloud have a distinctness of up to 1, and typically 0.8, at which they count a fifth.
	const clearGap, steepness = 1.2, 4
	// A cluster with less support is a mere part of a cloud, and only breaks ties. A few such would outscore rare clusters that are certain.
	const leastSupport, tie = 0.4, 1e-3
	// A rare island adds next to nothing to the modularity, so a level that hides one loses this share.
	const hiding = 0.06
	var separated float64
	for c, modularity := range cohesions.Modularities() {
		modularity = max(modularity, 0)
		gap, agreement := math.Pow(min(gaps[c]/clearGap, 1), steepness), v.agreements[c]
		if gap*agreement < leastSupport {
			agreement *= tie
		}
		if hidesIsland {
			gap *= 1 - hiding
		}
		v.Modularity, separated, v.Score = v.Modularity+modularity, separated+modularity*gap, v.Score+modularity*gap*agreement
	}
	if separated > 0 {
		v.Separation, v.Agreement = math.Sqrt(separated/v.Modularity), v.Score/separated
	}
}

// best returns the place of the level with the highest score, the coarsest among equals.
func best(levels []level) (at int) {
	for i, v := range levels {
		if v.Score > levels[at].Score {
			at = i
		}
	}
	return at
}
