package facet_test

import (
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/synthetic"
)

// BenchmarkPredictOneSample uses networks of the default size, which need no training to be timed.
func BenchmarkPredictOneSample(b *testing.B) {
	data := synthetic.Data(1024, 1)
	one := pick(data, []int{0})
	for _, config := range []facet.Config{
		{Method: "auto", Settings: map[string]string{"epochs": "0"}},
		{Method: "gcfagg", Settings: map[string]string{"epochs": "0", "pretrain-epochs": "0", "restarts": "1"}},
	} {
		b.Run(config.Method, func(b *testing.B) {
			config.K = synthetic.Clusters
			result, err := facet.Fit(b.Context(), data, config)
			if err != nil {
				b.Fatal(err)
			}
			predictOne := func() {
				if _, err := result.Model.Predict(b.Context(), one, facet.Hardware{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
			predictOne() // The first call compiles the model.
			b.ReportAllocs()
			for b.Loop() {
				predictOne()
			}
		})
	}
}
