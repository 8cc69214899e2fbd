package facet

import (
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/assess/novelty"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/prepare/harmony"
	"github.com/facetclust/facet/internal/setting"
)

// Model places samples in the clusters that a fit found. Get one from Fit or
// Load. It never changes, and is safe for concurrent use.
type Model struct {
	recipe
	k     int
	seed  uint64
	views []dataset.Schema
	kinds []dataset.Kind
	// transforms has one for each view.
	transforms []prepare.Transform
	// batches names those of the training data. corrections has one for each view, or is nil if the model cannot correct any.
	batches     []string
	corrections []harmony.Correction
	// detector is nil if the model cannot measure novelty.
	detector *novelty.Detector
	state    method.State
	// rule places the embedded samples. It is nil if the method's network assigns the clusters.
	rule partition.Rule
	// numbers holds the public number of each of the method's clusters.
	numbers []int
	idle    *idleCopies
}

// Prediction places samples in clusters. Each field but Warnings has an element a sample, in the data's order.
type Prediction struct {
	// Clusters count from 0, and the fit's largest comes first.
	Clusters []int
	// Confidence runs from 0 to 1. It is the cluster's probability where a network assigns
	// the clusters. After k-means or a spectral cut it is one less the ratio of the distances to
	// the two nearest centres, and after Leiden or Ward the share of the neighbours that agree.
	// It falls to 0 as Novelty rises from 0.99 to 1.
	Confidence []float32
	// Embedding holds the learned representation of each sample.
	Embedding [][]float32
	// Novelty runs from 0 to 1. It is the share of held-out training samples that are more like the training data
	// than this one, so 1 in 100 ordinary samples is above 0.99. Only Predict sets it, and
	// not for a model of format 1 or of under 10 samples.
	Novelty []float32
	// Warnings holds the data's warnings, and then the reasons to doubt the clusters, one line each.
	Warnings []string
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
	return m.ofTransforms(prepare.Transform.Scaling)
}

// Transforms names the steps that prepare each view for the method, such as
// "sqrt, standardise, whitened pca 64, unit rows". The scaling is one of them.
func (m *Model) Transforms() []string { return m.ofTransforms(prepare.Transform.String) }

func (m *Model) ofTransforms(describe func(prepare.Transform) string) []string {
	texts := make([]string, len(m.transforms))
	for v, transform := range m.transforms {
		texts[v] = describe(transform)
	}
	return texts
}

// Kinds returns each view's kind, as declared or guessed. It is "" where a model of format 1 did not record it.
func (m *Model) Kinds() []dataset.Kind { return slices.Clone(m.kinds) }

// Partition returns the one of Partitions that made the clusters, or "" if the method's network assigns them.
func (m *Model) Partition() string {
	if m.partitioner == nil {
		return ""
	}
	return m.partitioner.Name
}

var errNotFitted = fault.Usage.Errorf("the model is empty: get one from Fit or Load")

// job scales the data for the method. It is where ids and labels are left behind.
func (m *Model) job(data *dataset.Data, device backend.Device, threads int) method.Job {
	job := method.Job{K: m.k, Settings: m.settings, Seed: m.seed, Device: device, Threads: threads, Progress: func(method.Progress) {}}
	job.Batches, job.Corrections = m.numberBatches(data.Batches), m.corrections
	for v, transform := range m.transforms {
		scaling, balancing := transform.Split()
		view := plainView(data, v)
		view.Kind = prepare.Kind(m.kinds[v])
		job.Views, job.Balancing = append(job.Views, scaling.Lazily(view)), append(job.Balancing, balancing)
	}
	return job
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
