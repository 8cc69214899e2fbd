package facet_test

import (
	"context"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/synthetic"
)

func TestConcurrentPredictionsOfAnySizeAreTheFits(t *testing.T) {
	data := synthetic.Data(40, 1)
	for name, partition := range map[string]string{"auto": "", "gcfagg": "leiden", "mflvc": ""} {
		config := tiny(t, name)
		config.Partition = partition
		result := fit(t, data, config)
		var group sync.WaitGroup
		for caller := range 6 {
			group.Go(func() {
				for _, count := range []int{1, 20, 3, 1} {
					got, err := result.Model.Predict(t.Context(), pick(data, firstRows(count)), facet.Hardware{Threads: caller % 3})
					if err != nil || !slices.Equal(got.Clusters, result.Clusters[:count]) || !reflect.DeepEqual(got.Embedding, result.Embedding[:count]) {
						t.Errorf("%s places %d samples otherwise than its fit, with the error %v", name, count, err)
					}
				}
			})
		}
		group.Wait()
	}
}

func TestAFailedPredictionLeavesNoTrace(t *testing.T) {
	data := synthetic.Data(40, 1)
	result := fit(t, data, tiny(t, "mflvc"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	huge := rewrite(synthetic.Data(60, 1), 0, func(int, int, float32) float32 { return math.MaxFloat32 })
	for _, attempt := range []struct {
		ctx  context.Context
		want string
	}{{cancelled, "canceled"}, {t.Context(), `"s0001" is not finite`}} {
		_, err := result.Model.Predict(attempt.ctx, huge, hardware)
		expectError(t, err, attempt.want)
		if !placesAlike(predict(t, result.Model, data), &result.Prediction) {
			t.Errorf("after %v, the prediction is not the fit's", err)
		}
	}
}
