package facet

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/assess"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/prepare/harmony"
)

// Mixing says how well the batches mix, from 0 to 1. It is how often a sample's nearest neighbours in its own
// cluster are of another batch, over how often they would be if the batches of that cluster were shuffled.
type Mixing struct {
	// Before is measured on the views as they were given, and After once the batch effects are removed.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

var batchOption = fault.Field("Options.Batch")

// readsComponents says whether the method is the default or a baseline, whose views' components can be corrected for batches.
func (r recipe) readsComponents() bool {
	_, balanced := r.settings.(method.Balanced)
	_, reduced := r.settings.(method.Reducing)
	return balanced || reduced
}

func (r recipe) checkBatches(data *dataset.Data) error {
	if data.Batches == nil || r.readsComponents() {
		return nil
	}
	able := methodsThat(func(m Method) bool {
		other, _ := newRecipe(m.Name, "", false)
		return other.readsComponents()
	})
	return fault.Usage.Errorf("%s cannot remove batch effects: leave %v out, or fit with another %v: %s", r.method.Info().Name, batchOption, fault.Field("Config.Method"), able)
}

// batchesOf lists a fit's batches as they first appear, so that their names affect nothing.
func batchesOf(data *dataset.Data) ([]string, error) {
	names, sizes := tally(data.Batches)
	if alone := slices.IndexFunc(names, func(name string) bool { return sizes[name] == 1 }); alone >= 0 {
		return nil, fault.Input.Errorf("batch %q has only one sample, whose batch effect cannot be told from its own values: remove it, or put it in another batch", names[alone])
	}
	return names, nil
}

func tally(batches []string) (names []string, sizes map[string]int) {
	sizes = map[string]int{}
	for _, name := range batches {
		if sizes[name]++; sizes[name] == 1 {
			names = append(names, name)
		}
	}
	return names, sizes
}

// knownBatches counts those that the corrections know. Training data without batches is one without a name.
func (m *Model) knownBatches() int { return max(len(m.batches), 1) }

// numberBatches gives the model's batches their numbers, and others the next ones.
func (m *Model) numberBatches(batches []string) []int {
	if batches == nil {
		return nil
	}
	numbers, numbered, next := map[string]int{}, make([]int, len(batches)), m.knownBatches()
	for number, name := range m.batches {
		numbers[name] = number
	}
	for i, name := range batches {
		if _, known := numbers[name]; !known {
			numbers[name] = next
			next++
		}
		numbered[i] = numbers[name]
	}
	return numbered
}

// admitBatches checks the batches of new samples, and warns of those that cannot be corrected.
func (m *Model) admitBatches(data *dataset.Data) (warnings []string, _ error) {
	if data.Batches == nil {
		if len(m.batches) > 1 {
			warnings = append(warnings, "the model was fitted with batches, and these samples have none, so their batch effects remain: name their batches")
		}
		return warnings, nil
	}
	if err := m.checkBatches(data); err != nil {
		return nil, err
	}
	if m.corrections == nil {
		return nil, fault.Usage.Errorf("the model is of format 1, which cannot remove batch effects: fit it again, or leave %v out", batchOption)
	}
	names, sizes := tally(data.Batches)
	names = slices.DeleteFunc(names, func(name string) bool {
		return sizes[name] >= harmony.SmallestNewBatch || slices.Contains(m.batches, name)
	})
	if len(names) > 0 {
		which := fmt.Sprintf("the new batch %q has", names[0])
		if len(names) > 1 {
			which = fmt.Sprintf("%d new batches, such as %q, have", len(names), names[0])
		}
		warnings = append(warnings, fmt.Sprintf("%s under %d samples, which is too few to measure a batch effect, so none was removed", which, harmony.SmallestNewBatch))
	}
	return warnings, nil
}

// mixing returns nil unless there are two batches or more.
func (f *fitting) mixing(ctx context.Context, clusters []int) (_ *Mixing, err error) {
	if len(f.model.batches) < 2 {
		return nil, nil //nolint:nilnil // It is the value of a field that may be nil.
	}
	mixing, uncorrected := &Mixing{}, f.job
	uncorrected.Corrections = nil
	if mixing.Before, err = assess.Mixing(ctx, uncorrected, clusters, f.model.k, f.model.Weights()); err != nil {
		return nil, err
	}
	mixing.After, err = assess.Mixing(ctx, f.job, clusters, f.model.k, f.model.Weights())
	return mixing, err
}
