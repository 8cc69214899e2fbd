package facet

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/scale"
	"github.com/facetclust/facet/internal/setting"
)

// Model places samples in the clusters that a fit found. Get one from Fit or
// Load. It never changes, and is safe for concurrent use.
type Model struct {
	recipe
	k       int
	seed    uint64
	views   []dataset.Schema
	scalers []scale.Scaler
	state   method.State
	// numbers holds the public number of each of the method's clusters.
	numbers []int
}

// Prediction places samples in clusters. Each field has an element a sample, in the data's order.
type Prediction struct {
	// Clusters count from 0, and the fit's largest comes first.
	Clusters []int
	// Confidence runs from 0 to 1. It is the cluster's probability or, for a
	// method that ends in k-means, one less the ratio of the distances to the
	// two nearest centres.
	Confidence []float32
	// Embedding holds the learned representation of each sample.
	Embedding [][]float32
}

// Method returns the name of the model's method.
func (m *Model) Method() string {
	if m.method == nil {
		return ""
	}
	return m.method.Info().Name
}

// K returns the number of clusters.
func (m *Model) K() int { return m.k }

// Settings returns the value of every setting that the model was fitted with.
func (m *Model) Settings() map[string]any {
	if m.method == nil {
		return nil
	}
	return setting.Values(m.settings)
}

// Views describes the views that Predict expects.
func (m *Model) Views() []dataset.Schema {
	views := slices.Clone(m.views)
	for i, view := range views {
		views[i].Features, views[i].Means = slices.Clone(view.Features), slices.Clone(view.Means)
	}
	return views
}

// Scalings returns how each view is scaled, in the words of Config.Scale.
func (m *Model) Scalings() []string {
	kinds := make([]string, len(m.scalers))
	for i, scaler := range m.scalers {
		kinds[i] = string(scaler.Kind)
	}
	return kinds
}

// Predict places the samples of data, each on its own. Views and features are
// matched to the model's by name where both have names, and otherwise by position.
func (m *Model) Predict(ctx context.Context, data *dataset.Data, hardware Hardware) (*Prediction, error) {
	if m.method == nil {
		return nil, errNotFitted
	}
	if data == nil {
		return nil, errNoData
	}
	if err := hardware.Validate(); err != nil {
		return nil, err
	}
	data, err := data.Match(m.views)
	if err != nil {
		return nil, err
	}
	if err := m.checkMissing(data); err != nil {
		return nil, err
	}
	return m.place(ctx, data, hardware)
}

// place is Predict for data that is known to fit the model.
func (m *Model) place(ctx context.Context, data *dataset.Data, hardware Hardware) (*Prediction, error) {
	var placed method.Prediction
	err := hardware.use(func(device backend.Device) (err error) {
		placed, err = m.method.Predict(ctx, m.job(data, device, hardware.threads()), m.state)
		return err
	})
	if bad, ok := errors.AsType[*nn.NotFiniteError](err); ok && bad.Row < len(data.IDs) {
		bad.ID = data.IDs[bad.Row]
	}
	if err := cmp.Or(data.Err(), err); err != nil {
		return nil, err
	}
	return m.publish(placed), nil
}

var errNotFitted = errors.New("the model is empty: get one from Fit or Load")

// job scales the data for the method. It is where ids and labels are left behind.
func (m *Model) job(data *dataset.Data, device backend.Device, threads int) method.Job {
	views := make([]method.View, len(data.Views))
	for i, view := range data.Views {
		present := view.Present
		if present == nil {
			present = slices.Repeat([]bool{true}, data.Samples())
		}
		views[i] = method.View{Values: m.scalers[i].Apply(view.Values, view.Present), Present: present}
	}
	return method.Job{
		Views: views, K: m.k, Settings: m.settings, Seed: m.seed,
		Device: device, Threads: threads, Progress: func(method.Progress) {},
	}
}

// publish renumbers the method's clusters, and splits its embedding into rows.
func (m *Model) publish(placed method.Prediction) *Prediction {
	n := len(placed.Clusters)
	p := &Prediction{Clusters: make([]int, n), Confidence: placed.Confidence, Embedding: make([][]float32, n)}
	for i, cluster := range placed.Clusters {
		p.Clusters[i], p.Embedding[i] = m.numbers[cluster], slices.Clip(placed.Embedding.Row(i))
	}
	return p
}
