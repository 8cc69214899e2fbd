package facet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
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
	// Separation is at most 1. For the default method it is 1 if there is a gap between every two clusters
	// that touch, and falls steeply otherwise. For the others it is the silhouette in spectral coordinates.
	Separation float64 `json:"separation"`
	// Modularity is the share of each view's nearest neighbours that are in the
	// same cluster, less what chance would give.
	Modularity float64 `json:"modularity"`
}

func (c Config) checkK() error {
	least, k := cmp.Or(c.MinK, 2), fault.Field("Config.K")
	switch {
	case c.K != 0 && (c.MinK != 0 || c.MaxK != 0):
		return fault.Usage.Errorf("%v is both %d and the range %d:%d: give one or the other", k, c.K, c.MinK, c.MaxK)
	case cmp.Or(c.K, least) < 2:
		return fault.Usage.Errorf("%v, the number of clusters, must be at least 2, not %d", k, cmp.Or(c.K, least))
	case c.MaxK != 0 && c.MaxK < least:
		return fault.Usage.Errorf("%v is an empty range: put the smaller number first", k.Is(fmt.Sprintf("%d:%d", least, c.MaxK)))
	case max(least, c.MaxK) > assess.MaxK:
		return fault.Usage.Errorf("%v can be chosen up to %d, not %d: lower the range, or give one number", k, assess.MaxK, max(least, c.MaxK))
	}
	return nil
}

// choosesK says whether neither a number nor a resolution decides the number of clusters.
func (c Config) choosesK() bool { return c.K == 0 && c.Resolution == 0 }

// rangeOfK returns the fewest and the most clusters that a fit may make. The most
// is cut to what the samples allow.
func (c Config) rangeOfK(samples int) (least, most int) {
	least = cmp.Or(c.K, c.MinK, 2)
	most = cmp.Or(c.K, c.MaxK, min(defaultMaxK, samples/minMeanSize))
	return least, max(min(most, samples-1), least)
}

// chooseK sets the model's k from its embedding. A method's own partitioner is judged by
// one spectral cut, which serves every k. One that the user names is tried at each k.
func (f *fitting) chooseK(ctx context.Context, embedding matrix.Dense) (err error) {
	views, err := f.sample(ctx)
	if err != nil {
		return err
	}
	var tried *partition.Partitioner
	if m := f.model; m.partitioner != m.method.Info().Partition {
		tried = m.partitioner
	}
	least, most := f.config.rangeOfK(f.job.Samples())
	f.model.k, f.candidates, err = views.ChooseK(ctx, embedding, least, most, tried)
	return err
}

// borrowK sets the model's k to the default method's choice, under its default settings. It
// serves a method that needs k before it can train.
func (f *fitting) borrowK(ctx context.Context) (err error) {
	lender := &fitting{data: f.data, config: f.config}
	lender.config.Method, lender.config.Preset, lender.config.Settings, lender.config.Partition = DefaultMethod, "", nil, ""
	if lender.model, err = newModel(ctx, f.data, lender.config); err != nil {
		return err
	}
	lender.job = lender.model.job(f.data, f.job.Device, f.job.Threads)
	lender.job.Journal, lender.job.Warn = f.job.Journal, f.job.Warn
	lender.job.Progress = func(p method.Progress) {
		p.Stage = DefaultMethod + " " + p.Stage
		f.job.Progress(p)
	}
	if err := lender.train(ctx); err != nil {
		return err
	}
	f.model.k, f.job.K, f.candidates = lender.model.k, lender.model.k, lender.candidates
	return nil
}
