package auto

import (
	"context"
	"slices"
)

// To overrule a winner, a proposal needs so many times its merit: better if no gap parts some of the
// winner's clusters, since any border there is as real as another, and farBetter if they are distinct.
const better, farBetter = 1.2, 1.5

// rivals are the proposals that are made for one k, once they are weighed. consensus has a k of 0 without a network.
type rivals struct{ plain, consensus, centred proposal }

func (d *decider) rivalsAt(ctx context.Context, k int) (r rivals, err error) {
	if r.plain, err = d.communitiesOf(ctx, d.plainGraph(k), k, false); err != nil {
		return rivals{}, err
	}
	if r.centred, err = d.aroundCentres(ctx, k); err != nil {
		return rivals{}, err
	}
	d.weigh(&r.plain)
	d.weigh(&r.centred)
	if d.learned.kept.Rows == 0 {
		return r, nil
	}
	if r.consensus, err = d.consensus(ctx, k); err != nil {
		return rivals{}, err
	}
	d.weigh(&r.consensus)
	return r, nil
}

// contest returns the k clusters of the highest merit. It takes the mergings and the cuts, once they are weighed.
func (d *decider) contest(ctx context.Context, k int, weighed []proposal) (proposal, error) {
	r, err := d.rivalsAt(ctx, k)
	if err != nil {
		return proposal{}, err
	}
	winner, highest := r.plain, d.judge.merit(r.plain)
	// Communities miss the smallest clusters, and join those that do not touch by their sizes alone.
	for _, p := range weighed {
		if !p.cut && p.k == k && p.distinctness >= wellApart {
			if merit := d.judge.merit(p); merit >= highest {
				winner, highest = p, merit
			}
		}
	}
	if r.consensus.k == k && plainMargin*d.judge.merit(r.consensus) > highest {
		winner = r.consensus
	}
	// Communities can split a small cloud and leave a large pair whole, which a cut does not.
	if at := slices.IndexFunc(weighed, func(p proposal) bool { return p.cut && p.k == k }); at >= 0 && d.judge.surpasses(weighed[at], winner) {
		winner = weighed[at]
	}
	// A few communities may be only splinters beside the rest. Where k is too low for every gap, that which parts more samples goes first.
	if r.centred.k == k && r.centred.isDistinct() && r.centred.evidence.Modularity > 2*max(winner.evidence.Modularity, 0) {
		return r.centred, nil
	}
	return d.overrule(winner, r.centred), nil
}

// review returns what stands for the k that scores best. The proposals of every k are rough, and those
// that are made for this one may find far better borders. Distinct clusters give way only to distinct ones.
func (d *decider) review(ctx context.Context, winner proposal) (proposal, error) {
	if winner.distinctness >= wellApart {
		return winner, nil
	}
	r, err := d.rivalsAt(ctx, winner.k)
	others := slices.DeleteFunc([]proposal{r.plain, r.consensus, r.centred}, func(p proposal) bool { return winner.isDistinct() && !p.isDistinct() })
	return d.overrule(winner, others...), err
}

// overrule returns the best of the others that are clearly better than the winner, or else that. Clusters that lie well apart always stand.
func (d *decider) overrule(winner proposal, others ...proposal) proposal {
	if winner.distinctness >= wellApart {
		return winner
	}
	highest := better * d.judge.merit(winner)
	if winner.isDistinct() {
		highest = farBetter * d.judge.merit(winner)
	}
	for _, p := range others {
		if p.k != winner.k {
			continue
		}
		if merit := d.judge.merit(p); merit > highest {
			winner, highest = p, merit
		}
	}
	return winner
}
