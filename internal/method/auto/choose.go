package auto

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/method"
)

// decide first makes its own choice, even if k is given, so that asking for the chosen k gives the same clusters.
func (d *decider) decide(ctx context.Context, goal method.Goal) (winner proposal, candidates []method.Candidate, err error) {
	merged, err := d.mergings(ctx)
	if err != nil {
		return proposal{}, nil, err
	}
	if at := slices.IndexFunc(merged, func(p proposal) bool { return p.distinctness >= wellApart }); at >= 0 {
		d.judge.evident = merged[at].k
	}
	cuts, err := d.cuts(ctx, min(mostCuts, d.landmarks/samplesPerCut))
	if err != nil {
		return proposal{}, nil, err
	}
	proposals := slices.Concat(merged, cuts)
	best, err := d.bestByK(ctx, proposals)
	if err != nil {
		return proposal{}, nil, err
	}
	least := cmp.Or(goal.Least, 2)
	most := max(min(cmp.Or(goal.Most, slices.Max(append(slices.Collect(maps.Keys(best)), 2))), d.landmarks-1), least)
	for k := least; k <= most; k++ {
		if _, proposed := best[k]; !proposed {
			p, err := d.communitiesOf(ctx, d.plainGraph(k), k, false)
			if err != nil {
				return proposal{}, nil, err
			}
			d.weigh(&p)
			best[k] = p
		}
		if candidates = append(candidates, best[k].evidence); k == least || best[k].evidence.Score > winner.evidence.Score {
			winner = best[k]
		}
	}
	if goal.K == 0 {
		return winner, candidates, nil
	}
	if winner.k != goal.K {
		winner, err = d.contest(ctx, goal.K, proposals)
	}
	return winner, nil, err
}

func (d *decider) weigh(p *proposal) {
	m := linear.NewMultiplier(1)
	defer m.Close()
	d.judge.weigh(m, p)
}

// bestByK weighs the proposals in place, and returns the one with the highest score at each k, the earlier among equals.
func (d *decider) bestByK(ctx context.Context, proposals []proposal) (map[int]proposal, error) {
	err := linear.NewTeam(d.job.Threads).Each(ctx, len(proposals), func(m *linear.Multiplier, i int) { d.judge.weigh(m, &proposals[i]) })
	best := map[int]proposal{}
	for _, p := range proposals {
		const substantial = 0.1
		d.seesGaps = d.seesGaps || p.distinctness >= apart && p.evidence.Modularity > substantial
		if rival, taken := best[p.k]; p.k >= 2 && (!taken || p.evidence.Score > rival.evidence.Score) {
			best[p.k] = p
		}
	}
	return best, err
}

// contest returns the k clusters of the highest merit. It takes the mergings and the cuts, once they are weighed.
func (d *decider) contest(ctx context.Context, k int, weighed []proposal) (proposal, error) {
	winner, err := d.communitiesOf(ctx, d.plainGraph(k), k, false)
	if err != nil {
		return proposal{}, err
	}
	d.weigh(&winner)
	highest := d.judge.merit(winner)
	// Communities miss the smallest clusters, and join those that do not touch by their sizes alone.
	for _, p := range weighed {
		if !p.cut && p.k == k && p.distinctness >= wellApart {
			if merit := d.judge.merit(p); merit >= highest {
				winner, highest = p, merit
			}
		}
	}
	if d.learned.kept.Rows == 0 {
		return winner, nil
	}
	p, err := d.consensus(ctx, k)
	if err != nil {
		return proposal{}, err
	}
	if d.weigh(&p); p.k == k && plainMargin*d.judge.merit(p) > highest {
		winner = p
	}
	// Communities can split a small cloud and leave a large pair whole, which a cut does not.
	if at := slices.IndexFunc(weighed, func(p proposal) bool { return p.cut && p.k == k }); at >= 0 && d.judge.surpasses(weighed[at], winner) {
		winner = weighed[at]
	}
	return winner, nil
}
