package auto

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

const (
	// The learned embedding is cut into at most mostCuts clusters, of samplesPerCut on average. The
	// plain one proposes as many as it shows, up to mostK.
	mostCuts, samplesPerCut = 30, 8
	mostK                   = 200
	// plainMargin is how much better plain clusters must be to win at a given k. The views that
	// judge are linear maps of the data, as the plain embedding is, and so lean towards it.
	plainMargin = 1.02
	// apart is a distinctness that no single cloud has been seen to reach, and wellApart one that nobody would doubt.
	apart     = 1.1
	wellApart = 2
)

// points are the landmarks in one embedding. The clusters are found among the blurred ones, and the model keeps the others.
type points struct{ blurred, kept matrix.Dense }

// decider holds a sample of the job's rows, the landmarks, and divides them.
type decider struct {
	job       method.Job
	landmarks int
	// incomplete is the share of them that lack a view in use.
	incomplete float64
	// learned is empty without a network.
	plain, learned points
	judge          judge
	// seesGaps says that some proposal's clusters lie apart, and are more than a few outliers.
	seesGaps bool
}

func (auto) Decide(ctx context.Context, job method.Job, state method.State, goal method.Goal) (method.Decision, error) {
	job.Progress(method.Progress{Stage: "graph", Epochs: 1})
	d, err := newDecider(ctx, job, state, max(goal.K, goal.Least))
	if err != nil {
		return method.Decision{}, err
	}
	winner, candidates, err := d.decide(ctx, goal)
	if err != nil {
		return method.Decision{}, err
	}
	job.Progress(method.Progress{Stage: "graph", Epoch: 1, Epochs: 1})
	decision := method.Decision{
		State: keep(state, plainPrefix), Rule: partition.NewVote(d.plain.kept, winner.clusters), Partitioner: partition.Leiden,
		Candidates: candidates, Apart: d.seesGaps || winner.distinctness >= wellApart,
	}
	if winner.learned {
		decision.State, decision.Rule = keep(state, encoderName, whiteningPrefix), partition.NewVote(d.learned.kept, winner.clusters)
	}
	if winner.cut {
		decision.Partitioner = partition.Spectral
	}
	for i := range state[conflictsName].Rows {
		pair := state[conflictsName].Row(i)
		decision.Conflicts = append(decision.Conflicts, [2]int{int(pair[0]), int(pair[1])})
	}
	return decision, nil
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

func newDecider(ctx context.Context, job method.Job, state method.State, leastK int) (*decider, error) {
	in, err := newInputs(job, state)
	if err != nil {
		return nil, err
	}
	views, err := in.sample(ctx, job, max(job.Settings.(*settings).Landmarks, leastK), job.Random())
	if err != nil {
		return nil, err
	}
	d := &decider{job: job, landmarks: views[0].Rows}
	if d.landmarks < leastK {
		return nil, fault.Input.Errorf("%v is %d but only %d samples have values in the views that are used: ask for fewer clusters", fault.Field("Config.K"), leastK, d.landmarks)
	}
	blurred, changed := in.blur(job, views, state)
	embed := func(compile func(method.Job, inputs, method.State) (embedder, error)) (p points, err error) {
		embed, err := compile(job, in, state)
		if err != nil {
			return points{}, err
		}
		if p.kept, err = embed(ctx, views); err != nil || !changed {
			return points{p.kept, p.kept}, err
		}
		p.blurred, err = embed(ctx, blurred)
		return p, err
	}
	if d.plain, err = embed(plainEmbedder); err != nil {
		return nil, err
	}
	if hasNetwork(state) {
		if d.learned, err = embed(learnedEmbedder); err != nil {
			return nil, err
		}
	}
	weights := slices.DeleteFunc(state.Weights(len(job.Views)), func(weight float64) bool { return weight == 0 })
	if d.judge, err = newJudge(ctx, d.plain.blurred, in.whiten(blurred, state), weights, job.Threads); err != nil {
		return nil, err
	}
	for _, count := range countViews(views) {
		if count < len(in) {
			d.incomplete += 1 / float64(d.landmarks)
		}
	}
	return d, nil
}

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
	best, err := d.bestByK(ctx, slices.Concat(merged, cuts))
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
		winner, err = d.contest(ctx, goal.K, merged)
	}
	return winner, nil, err
}

func (d *decider) weigh(p *proposal) {
	m := linear.NewMultiplier(1)
	defer m.Close()
	d.judge.weigh(m, p)
}

// bestByK returns the proposal with the highest score at each k, the earlier among equals.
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

// contest returns the k clusters of the highest merit.
func (d *decider) contest(ctx context.Context, k int, merged []proposal) (proposal, error) {
	winner, err := d.communitiesOf(ctx, d.plainGraph(k), k, false)
	if err != nil {
		return proposal{}, err
	}
	d.weigh(&winner)
	highest := d.judge.merit(winner)
	// Communities miss the smallest clusters, and join those that do not touch by their sizes alone.
	for _, p := range merged {
		if p.k == k && p.distinctness >= wellApart {
			if d.weigh(&p); d.judge.merit(p) >= highest {
				winner, highest = p, d.judge.merit(p)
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
	return winner, nil
}
