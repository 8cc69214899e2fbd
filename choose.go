package facet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

const (
	// The default range ends at defaultMaxK, or where clusters would average under minMeanSize samples.
	defaultMaxK = 30
	minMeanSize = 8
)

// Candidate is the evidence for one number of clusters.
type Candidate struct {
	K int `json:"k"`
	// Score is Separation² × Modularity. Fit chooses the highest.
	Score float64 `json:"score"`
	// Separation is the clusters' silhouette in spectral coordinates, at most 1.
	Separation float64 `json:"separation"`
	// Modularity is the share of each view's nearest neighbours that are in the
	// same cluster, less what chance would give.
	Modularity float64 `json:"modularity"`
}

func (c Config) checkK() error {
	least := cmp.Or(c.MinK, 2)
	switch {
	case c.K != 0 && (c.MinK != 0 || c.MaxK != 0):
		return fmt.Errorf("-k is both %d and the range %d:%d: give one or the other", c.K, c.MinK, c.MaxK)
	case cmp.Or(c.K, least) < 2:
		return fmt.Errorf("-k, the number of clusters, must be at least 2, not %d", cmp.Or(c.K, least))
	case c.MaxK != 0 && c.MaxK < least:
		return fmt.Errorf("-k %d:%d is an empty range: put the smaller number first", least, c.MaxK)
	case max(least, c.MaxK) > assess.MaxK:
		return fmt.Errorf("-k can be chosen up to %d, not %d: lower the range, or give one number", assess.MaxK, max(least, c.MaxK))
	}
	return nil
}

// rangeOfK returns the fewest and the most clusters that a fit may make. The most
// is cut to what the samples allow.
func (c Config) rangeOfK(samples int) (least, most int) {
	least = cmp.Or(c.K, c.MinK, 2)
	most = cmp.Or(c.K, c.MaxK, min(defaultMaxK, samples/minMeanSize))
	return least, max(min(most, samples-1), least)
}

// sampler returns the sample of rows that clusters are judged on.
type sampler func() (*assess.Views, error)

// trainChoosingK sets the model's k and its state. A method that needs k before it
// can train takes the one that the default method chooses.
func (m *Model) trainChoosingK(ctx context.Context, job method.Job, sample sampler, data *dataset.Data, config Config) ([]Candidate, error) {
	embedder, ok := m.method.(method.Embedder)
	if !ok {
		candidates, err := m.borrowK(ctx, job, data, config)
		if err != nil {
			return nil, err
		}
		job.K = m.k
		m.state, err = m.method.Fit(ctx, job)
		return candidates, err
	}
	embedding, candidates, err := m.embedAndChoose(ctx, job, sample, config)
	if err != nil {
		return nil, err
	}
	job.K = m.k
	return candidates, embedder.Divide(ctx, job, m.state, embedding)
}

// borrowK sets the model's k to the default method's choice, under its default settings.
func (m *Model) borrowK(ctx context.Context, job method.Job, data *dataset.Data, config Config) ([]Candidate, error) {
	config.Method, config.Preset, config.Settings = DefaultMethod, "", nil
	chooser, err := newModel(data, config)
	if err != nil {
		return nil, err
	}
	choosing := chooser.job(data, job.Device, job.Threads)
	choosing.Journal = job.Journal
	choosing.Progress = func(p method.Progress) {
		p.Stage = DefaultMethod + " " + p.Stage
		job.Progress(p)
	}
	sample := func() (*assess.Views, error) { return assess.Sample(ctx, choosing) }
	_, candidates, err := chooser.embedAndChoose(ctx, choosing, sample, config)
	m.k = chooser.k
	return candidates, err
}

// embedAndChoose takes an Embedder's model as far as its k.
func (m *Model) embedAndChoose(ctx context.Context, job method.Job, sample sampler, config Config) (embedding matrix.Dense, candidates []Candidate, err error) {
	if m.state, embedding, err = m.method.(method.Embedder).Embed(ctx, job); err != nil {
		return matrix.Dense{}, nil, err
	}
	views, err := sample()
	if err != nil {
		return matrix.Dense{}, nil, err
	}
	least, most := config.rangeOfK(job.Samples())
	var evidence []assess.Candidate
	m.k, evidence, err = views.ChooseK(ctx, embedding, least, most)
	for _, candidate := range evidence {
		candidates = append(candidates, Candidate(candidate))
	}
	return embedding, candidates, err
}
