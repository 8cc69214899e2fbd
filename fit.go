package facet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/method"
)

// Result is the outcome of a fit.
type Result struct {
	// Prediction places the samples that the model was fitted on.
	Prediction
	Model  *Model
	Stages []Stage
}

var errNoData = errors.New("the data is nil")

// Fit trains a model on data and clusters its samples. It never reads
// data.Labels. If ctx ends first, the error wraps ctx.Err().
func Fit(ctx context.Context, data *dataset.Data, config Config) (*Result, error) {
	model, err := newModel(data, config)
	if err != nil {
		return nil, err
	}
	recorder := &stageRecorder{report: config.Progress, stages: []Stage{}}
	var placed method.Prediction
	err = config.Hardware.use(func(device backend.Device) (err error) {
		job := model.job(data, device, config.Hardware.threads())
		training := job
		training.Progress = recorder.observe
		if model.state, err = model.method.Fit(ctx, training); err != nil {
			return err
		}
		placed, err = model.method.Predict(ctx, job, model.state)
		return err
	})
	if err != nil {
		return nil, err
	}
	model.numbers = numberBySize(placed.Clusters, model.k)
	return &Result{Prediction: *model.publish(placed), Model: model, Stages: recorder.stages}, nil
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
	if config.K > data.Samples() {
		return nil, fmt.Errorf("-k is %d but there are only %d samples: ask for fewer clusters", config.K, data.Samples())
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
