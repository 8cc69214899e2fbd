package facet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/method"
)

// Result is the outcome of a fit.
type Result struct {
	// Prediction places the samples that the model was fitted on.
	Prediction
	Model  *Model
	Stages []Stage
	// History holds what Config.Progress was told after each epoch.
	History []Progress
	// Seconds is the time that the fit took, before a checkpoint too.
	Seconds float64
	// Importance says how much the clusters rest on each view, in shares that sum to 1.
	Importance []float64
	// Candidates holds the evidence for each number of clusters, if Fit chose it.
	Candidates []Candidate
	// Structureless says that the data is hardly easier to split than one cloud of points.
	Structureless bool
	// Warnings holds reasons to doubt the clusters, one line each.
	Warnings []string
}

var errNoData = errors.New("the data is nil")

// Fit trains a model on data and clusters its samples. It never reads
// data.Labels. If ctx ends first, the error wraps ctx.Err().
func Fit(ctx context.Context, data *dataset.Data, config Config) (*Result, error) {
	model, err := newModel(data, config)
	if err != nil {
		return nil, err
	}
	fitting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Once its matrices are restored, nothing may keep the checkpoint in memory.
	options := config.Checkpoints
	config.Checkpoints = CheckpointOptions{}
	recorder := &recorder{report: config.Progress, tracker: newTracker(fitting, data, config, model, stop), started: time.Now()}
	checkpoints, err := newCheckpointer(options, data, func() identity { return identify(data, config, model) }, recorder)
	if err != nil {
		return nil, err
	}
	result := &Result{Model: model}
	err = config.Hardware.use(func(device backend.Device) error {
		job := model.job(data, device, config.Hardware.threads())
		job.Progress, job.Tracker, job.Journal = recorder.observe, recorder.tracker.follow, checkpoints.journal
		switch err := result.fit(fitting, job, data, config); {
		case err == nil:
			return checkpoints.saveIfOlder(worthSaving)
		case fitting.Err() == nil:
			return err
		case ctx.Err() == nil:
			return context.Cause(fitting)
		default:
			return errors.Join(err, checkpoints.save())
		}
	})
	// A mapped file that changed meanwhile spoils the result, and may be the cause of any error.
	if err := cmp.Or(data.Err(), err); err != nil {
		return nil, err
	}
	done := recorder.past()
	result.Stages, result.History, result.Seconds = append([]Stage{}, done.Stages...), done.History, done.Seconds
	return result, nil
}

// fit trains the result's model, places the samples and judges the clusters.
func (r *Result) fit(ctx context.Context, job method.Job, data *dataset.Data, config Config) (err error) {
	model := r.Model
	sample := sync.OnceValues(func() (*assess.Views, error) { return assess.Sample(ctx, job) })
	if config.K == 0 {
		r.Candidates, err = model.trainChoosingK(ctx, job, sample, data, config)
	} else {
		model.state, err = model.method.Fit(ctx, job)
	}
	if err != nil {
		return err
	}
	placed, err := model.method.Predict(ctx, model.job(data, job.Device, job.Threads), model.state)
	if err != nil {
		return err
	}
	model.numbers = numberBySize(placed.Clusters, model.k)
	r.Prediction = *model.publish(placed)
	return r.assess(ctx, sample)
}

// assess adds the importances and the warnings.
func (r *Result) assess(ctx context.Context, sample sampler) error {
	views, err := sample()
	if err != nil {
		return err
	}
	k := r.Model.k
	r.Importance = views.Importance(r.Clusters, k)
	clustered, err := views.HasClusters(ctx)
	switch last := len(r.Candidates) - 1; {
	case !clustered:
		r.Structureless = true
		r.Warnings = append(r.Warnings, "the data shows no clear clusters: it is hardly easier to split than one cloud of points, so these may be arbitrary")
	case last > 0 && r.Candidates[last].K == k && k < assess.MaxK:
		r.Warnings = append(r.Warnings, fmt.Sprintf("k = %d is the largest that was tried, so there may be more clusters: try -k %[1]d:%d", k, min(4*k, assess.MaxK)))
	}
	return err
}

// newModel checks that config and data go together, and returns a model that
// knows its views and their scaling but has not been trained.
func newModel(data *dataset.Data, config Config) (*Model, error) {
	if data == nil {
		return nil, errNoData
	}
	if err := data.Validate(); err != nil {
		return nil, err
	}
	r, err := config.resolve(!data.Complete())
	if err != nil {
		return nil, err
	}
	if err := r.checkViews(data); err != nil {
		return nil, err
	}
	if least, _ := config.rangeOfK(data.Samples()); least > data.Samples() {
		return nil, fmt.Errorf("-k is %d but there are only %d samples: ask for fewer clusters", least, data.Samples())
	}
	for i, view := range data.Views {
		if view.Count() == 0 {
			return nil, fmt.Errorf("no sample has view %d (%q): leave it out with --views", i+1, view.Name)
		}
	}
	scalers, err := learnScaling(data, config, r)
	if err != nil {
		return nil, err
	}
	return &Model{recipe: r, k: config.K, seed: config.Seed, views: data.Schemas(), scalers: scalers}, nil
}

// numberBySize gives each of a method's k clusters a new number: 0 for the
// largest, and so on.
func numberBySize(clusters []int, k int) []int {
	sizes := make([]int, k)
	for _, c := range clusters {
		sizes[c]++
	}
	order := make([]int, k)
	for c := range order {
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	numbers := make([]int, k)
	for number, c := range order {
		numbers[c] = number
	}
	return numbers
}
