package facet_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/synthetic"
)

func TestATrainedModelStandsInForTraining(t *testing.T) {
	for _, m := range facet.Methods() {
		if m.Name == facet.DefaultMethod {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			data, config := example(), tiny(t, m.Name)
			trained := load(t, save(t, fit(t, data, config).Model))
			config.Partition = "ward"
			whole := fit(t, data, config)
			config.Trained = trained
			reused := fit(t, data, config)
			if !bytes.Equal(save(t, reused.Model), save(t, whole.Model)) {
				t.Error("the model differs from that of a whole fit")
			}
			if slices.ContainsFunc(reused.History, func(p facet.Progress) bool { return p.Loss != nil }) {
				t.Error("it trained all the same")
			}
		})
	}
}

func TestAModelOfAnotherFitIsRefused(t *testing.T) {
	trained := fit(t, example(), tiny(t, "kmeans")).Model
	for why, change := range map[string]func(*facet.Config, *dataset.Data){
		"its method is":  func(c *facet.Config, _ *dataset.Data) { c.Method = "spectral" },
		"another seed":   func(c *facet.Config, _ *dataset.Data) { c.Seed++ },
		"another number": func(c *facet.Config, _ *dataset.Data) { c.K++ },
		"other settings": func(c *facet.Config, _ *dataset.Data) { c.Settings["components"] = "3" },
		"scaling":        func(c *facet.Config, _ *dataset.Data) { c.Scale = "l2" },
		"other data":     func(_ *facet.Config, d *dataset.Data) { *d = *synthetic.Data(300, 2) },
	} {
		data, config := example(), tiny(t, "kmeans")
		config.Trained = trained
		change(&config, data)
		_, err := facet.Fit(t.Context(), data, config)
		if expectError(t, err, why); !errors.Is(err, facet.ErrTrained) {
			t.Errorf("%v is not ErrTrained", err)
		}
	}
}
