package facet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/backend"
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
	// Stability says how well refits find the clusters again. It is nil if there were none.
	Stability *Stability
	// Mixing says how well the batches mix. It is nil unless the data has two batches or more.
	Mixing *Mixing
	// Structureless says that the data is hardly easier to split than one cloud of points.
	Structureless bool
	// Warnings is the same list as the Prediction's.
	Warnings []string
}

var errNoData = fault.Usage.Errorf("the data is nil")

// Fit trains a model on data and clusters its samples. It never reads
// data.Labels. If ctx ends first, the error wraps ctx.Err().
func Fit(ctx context.Context, data *dataset.Data, config Config) (*Result, error) {
	model, err := newModel(ctx, data, config)
	if err != nil {
		return nil, err
	}
	weights, err := config.weights(data)
	if err != nil {
		return nil, err
	}
	if err := config.checkTrained(model); err != nil {
		return nil, err
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Once its matrices are restored, nothing may keep the checkpoint in memory.
	options := config.Checkpoints
	config.Checkpoints = CheckpointOptions{}
	recorder := &recorder{report: config.Progress, tracker: newTracker(running, data, config, model, stop), started: time.Now()}
	checkpoints, err := newCheckpointer(options, data, func() identity { return identify(data, config, model) }, recorder)
	if err != nil {
		return nil, err
	}
	model.k = cmp.Or(model.k, checkpoints.borrowedK)
	result := &Result{Model: model, Warnings: slices.Clone(data.Warnings)}
	err = config.Hardware.use(func(device backend.Device) error {
		job := model.job(data, device, config.Hardware.threads())
		job.Progress, job.Tracker, job.Journal = recorder.observe, recorder.tracker.follow, checkpoints.journal
		job.Warn, job.Weights = result.warn, weights
		f := &fitting{data: data, config: config, model: model, job: job, trained: config.Trained}
		switch err := f.run(running, result); {
		case err == nil:
			return checkpoints.saveIfOlder(worthSaving)
		case running.Err() == nil:
			return err
		case ctx.Err() == nil:
			return context.Cause(running)
		default:
			return errors.Join(err, checkpoints.save())
		}
	})
	// A mapped file that changed meanwhile spoils the result, and may be the cause of any error.
	if err := cmp.Or(data.Err(), err); err != nil {
		return nil, err
	}
	model.keepCopies()
	result.Prediction.Warnings = result.Warnings
	done := recorder.past()
	result.Stages, result.History, result.Seconds = append([]Stage{}, done.Stages...), done.History, done.Seconds
	return result, nil
}

// warn adds a warning, unless the result has it already.
func (r *Result) warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// newModel checks that config and data go together, and returns a model that
// knows its views and their scaling but has not been trained.
func newModel(ctx context.Context, data *dataset.Data, config Config) (*Model, error) {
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
	if err := r.checkBatches(data); err != nil {
		return nil, err
	}
	batches, err := batchesOf(data)
	if err != nil {
		return nil, err
	}
	if least, _ := config.rangeOfK(data.Samples()); least > data.Samples() {
		return nil, fault.Input.Errorf("%v is %d but there are only %d samples: ask for fewer clusters", fault.Field("Config.K"), least, data.Samples())
	}
	for i, view := range data.Views {
		if view.Count() == 0 {
			return nil, fault.Input.Errorf("no sample has view %d (%q): leave it out with %v", i+1, view.Name, fault.Field("Options.Views"))
		}
	}
	transforms, err := learnScaling(ctx, data, config, r)
	if err != nil {
		return nil, err
	}
	kinds, err := kindsOf(ctx, data)
	if err != nil {
		return nil, err
	}
	return &Model{recipe: r, k: config.K, seed: config.Seed, views: data.Schemas(), kinds: kinds, transforms: transforms, batches: batches}, nil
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
