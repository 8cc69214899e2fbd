package fit

import (
	"context"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

const stabilityStage = "stability"

// refit is what a fit to a part of the panel makes of all of it.
type refit struct {
	clusters []int
	// levels has a list for each of the fit's candidates, or is nil.
	levels [][]int
	// groups counts the clusters that have a border between them.
	groups int
}

// refitAll runs refits side by side, each on one thread. It reports their progress on the caller's goroutine.
func (p *panel) refitAll(ctx context.Context, count int) ([]refit, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	refits, done := make([]refit, count), make(chan struct{}, count)
	go func() {
		defer close(done)
		// Its only error is the context's, which is read below.
		_ = linear.NewTeam(p.job.Threads).Each(ctx, count, func(_ *linear.Multiplier, i int) {
			var err error
			if refits[i], err = p.refit(ctx, p.job.Seed+1+uint64(i)); err != nil {
				stop(err)
				return
			}
			done <- struct{}{}
		})
	}()
	finished := 0
	for range done {
		if finished++; ctx.Err() == nil {
			p.fit.job.Progress(method.Progress{Stage: stabilityStage, Epoch: finished, Epochs: count})
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return refits, nil
}

// refit starts from the fit's components, and repeats all that follows them at the fit's k.
func (p *panel) refit(ctx context.Context, seed uint64) (r refit, err error) {
	whole, options := p.fit.Model, p.fit.Options
	if options.Hardware.Threads = 1; options.Resolution == 0 {
		options.K, options.MinK, options.MaxK = whole.K, 0, 0
	}
	model := &Model{Recipe: whole.Recipe, K: options.K, Seed: seed}
	if model.Partitioner, err = options.partitioner(model.Method.Info()); err != nil {
		return refit{}, err
	}
	if settings, ok := model.Settings.(method.Lightened); ok {
		model.Settings = settings.Refitting(whole.State)
	}
	err = options.Hardware.use(func(device backend.Device) error {
		job := p.job
		job.K, job.Settings, job.Seed, job.Device, job.Threads = model.K, model.Settings, seed, device, 1
		c := clustering{Options: options, Model: model, job: job.Only(p.draw(seed)).Silently()}
		c.job.Weights = p.fit.job.Weights
		if err := c.relearn(ctx, p.fit.division.Again); err != nil {
			return err
		}
		r, err = c.placeOthers(ctx, job)
		return err
	})
	// A part may be too small for k clusters, or be one cluster at the resolution. It has then found none.
	if err != nil && fault.KindOf(err) == fault.Input {
		return refit{clusters: make([]int, len(p.rows)), groups: 1}, nil
	}
	if err == nil {
		r.groups = p.ground.Groups(r.clusters)
	}
	return r, err
}

// relearn takes a job that is prepared already to its rule. again may be nil.
func (c *clustering) relearn(ctx context.Context, again method.Divider) (err error) {
	m := c.Model
	if m.State, err = m.Method.Fit(ctx, c.job); err != nil {
		return err
	}
	if again == nil {
		_, err = c.divide(ctx)
		return err
	}
	c.division, err = again(ctx, c.job, m.State, method.Goal{})
	m.State, m.Rule = c.division.State, c.division.Rule
	return err
}

// placeOthers places the samples of another job, and changes nothing in the model.
func (c *clustering) placeOthers(ctx context.Context, job method.Job) (r refit, _ error) {
	embedded, err := c.Model.embed(ctx, job)
	if err != nil {
		return refit{}, err
	}
	if err := c.placeLevels(ctx, embedded.Embedding); err != nil {
		return refit{}, err
	}
	for level := range c.division.Levels.Clusters {
		r.levels = append(r.levels, c.levels.At(level))
	}
	placed, err := c.Model.place(ctx, embedded, job.Threads)
	r.clusters = placed.Clusters
	return r, err
}

// draw returns the half of the panel that a refit learns from. It has some of every cluster, and of every view.
func (p *panel) draw(seed uint64) (rows []int) {
	// Half of a small cluster might be too few to find. So it gives smallShare of its samples, up to smallRows.
	const smallShare, smallRows = 0.8, 12
	random := linear.NewRandom(seed)
	for _, members := range cluster.Members(p.clusters, p.fit.Model.K) {
		size := max((len(members)+1)/2, min(int(smallShare*float64(len(members))+0.5), smallRows), partition.SmallestIsland)
		rows = append(rows, matrix.Sample(members, size, random)...)
	}
	for _, view := range p.job.Views {
		if len(view.Only(rows).Rows()) < 2 {
			rows = append(rows, matrix.Sample(view.Rows(), 2, random)...)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}
