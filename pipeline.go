package facet

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/method"
)

// fitting is a fit under way. It takes a model through the stages: prepare, embed, partition, judge.
type fitting struct {
	data   *dataset.Data
	config Config
	model  *Model
	job    method.Job
	// trained, if set, has the state that training would give.
	trained *Model

	candidates []method.Candidate
	// decision is empty unless the method is a Decider.
	decision method.Decision
	// judged is nil until sample is first called.
	judged *assess.Views
}

// run trains the model, and fills in the result's clusters and what is known about them.
func (f *fitting) run(ctx context.Context, r *Result) error {
	m := f.model
	placed, err := f.cluster(ctx)
	if err != nil {
		return err
	}
	m.numbers = numberBySize(placed.Clusters, m.k)
	r.Prediction = *m.publish(placed)
	m.discountGaps(f.data, r.Confidence)
	for _, candidate := range f.candidates {
		r.Candidates = append(r.Candidates, Candidate(candidate))
	}
	f.warnOfViews(r, placed.Uninformed)
	if r.Stability, err = f.stability(ctx, r.Clusters, placed.Embedding); err != nil {
		return err
	}
	if r.Mixing, err = f.mixing(ctx, r.Clusters); err != nil {
		return err
	}
	if err := f.judge(ctx, r); err != nil {
		return err
	}
	return f.anticipate(ctx, r.Clusters)
}

// cluster takes the model as far as its rule, and places the job's samples.
func (f *fitting) cluster(ctx context.Context) (method.Prediction, error) {
	m := f.model
	if f.config.choosesK() && m.k == 0 && m.method.Info().NeedsK() {
		if err := f.borrowK(ctx); err != nil {
			return method.Prediction{}, err
		}
	}
	if err := f.train(ctx); err != nil {
		return method.Prediction{}, err
	}
	embedded, err := m.embed(ctx, f.job)
	if err != nil {
		return method.Prediction{}, err
	}
	if f.config.choosesK() && m.k == 0 {
		if err := f.chooseK(ctx, embedded.Embedding); err != nil {
			return method.Prediction{}, err
		}
	}
	return m.partition(ctx, f.job, embedded, f.config.Resolution)
}

// anticipate adds what the model needs only for new samples: to correct a new batch, and to measure novelty.
func (f *fitting) anticipate(ctx context.Context, clusters []int) error {
	if m := f.model; m.corrections == nil && m.readsComponents() {
		job, err := f.job.LearnCorrections(ctx)
		if err != nil {
			return err
		}
		m.corrections = job.Corrections
	}
	return f.learnNovelty(ctx, clusters)
}

// train completes the model's transforms, and fits its method.
func (f *fitting) train(ctx context.Context) (err error) {
	m := f.model
	if f.job, err = f.job.Prepare(ctx); err != nil {
		return err
	}
	m.corrections = f.job.Corrections
	for v, balancing := range f.job.Balancing {
		m.transforms[v] = slices.Concat(m.transforms[v], balancing)
	}
	if f.trained != nil {
		m.state = f.trained.state
	} else if m.state, err = m.method.Fit(ctx, f.job); err != nil {
		return err
	}
	if f.decision, err = m.decide(ctx, f.job, f.config); m.rule != nil {
		f.candidates = f.decision.Candidates
	}
	return err
}

// embed compiles the model's state for one job.
func (m *Model) embed(ctx context.Context, job method.Job) (method.Prediction, error) {
	predict, err := m.method.Compile(ctx, job, m.state)
	if err != nil {
		return method.Prediction{}, err
	}
	return predict(ctx, job)
}

// sample returns the rows that clusters are judged on.
func (f *fitting) sample(ctx context.Context) (_ *assess.Views, err error) {
	if f.judged == nil {
		f.judged, err = assess.Sample(ctx, f.job)
	}
	return f.judged, err
}

// judge adds the importances and the warnings.
func (f *fitting) judge(ctx context.Context, r *Result) error {
	views, err := f.sample(ctx)
	if err != nil {
		return err
	}
	k := f.model.k
	r.Importance = views.Importance(r.Clusters, k)
	clustered := f.decision.Apart
	if _, decides := f.model.method.(method.Decider); !decides {
		clustered, err = views.HasClusters(ctx)
	}
	// Refits count only the clusters that a gap divides.
	clustered = clustered || r.Stability != nil && r.Stability.Overall >= assess.Stable
	// Left to itself, a Decider tries every number of clusters that it sees.
	bounded := !f.config.leavesPartitionTo(f.model.method) || f.config.MaxK != 0
	switch last := len(r.Candidates) - 1; {
	case !clustered:
		r.Structureless = true
		r.warn("the data shows no clear clusters: it is hardly easier to split than one cloud of points, so these may be arbitrary")
	case bounded && last > 0 && r.Candidates[last].K == k && k < assess.MaxK:
		r.warn(fmt.Sprintf("k = %d is the largest that was tried, so there may be more clusters: try -k %[1]d:%d", k, min(4*k, assess.MaxK)))
	}
	if s := r.Stability; s != nil && s.Overall <= assess.Unstable && clustered {
		r.warn(fmt.Sprintf("the clusters are unstable: refits on half of the samples find other ones, or no gaps between them (stability %.2f)", s.Overall))
	}
	// The clusters are numbered by size, so the empty ones come last.
	if filled := slices.Max(r.Clusters) + 1; filled < k {
		r.warn(fmt.Sprintf("only %d of the %d clusters have samples: try a smaller -k, or more epochs", filled, k))
	}
	return err
}
