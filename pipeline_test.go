package facet_test

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/synthetic"
	"github.com/facetclust/facet/metrics"
)

func TestEveryPartitionPairsWithEveryKindOfMethod(t *testing.T) {
	data := synthetic.Data(60, 1)
	for _, name := range []string{"auto", "spectral", "gcfagg", "mflvc"} {
		for _, partition := range facet.Partitions() {
			t.Run(name+"/"+partition, func(t *testing.T) {
				s := subject{data: data, config: tiny(t, name)}
				s.config.Partition = partition
				s.result = fit(t, data, s.config)
				if got := load(t, save(t, s.result.Model)).Partition(); got != partition {
					t.Errorf("the model's partition is %q", got)
				}
				savedModelRepeatsTheFit(t, s)
				sampleIsPlacedOnItsOwn(t, s)
				trackingHasNoEffect(t, s)
			})
		}
	}
}

func expectClasses(t *testing.T, data *dataset.Data, result *facet.Result) {
	t.Helper()
	if scores, _, err := metrics.ScoreKnown(data.Labels, result.Clusters); err != nil || scores.ARI < 0.99 {
		t.Errorf("%d clusters got the scores %v and the error %v", result.Model.K(), scores, err)
	}
}

func TestEveryPartitionChoosesK(t *testing.T) {
	for _, partition := range facet.Partitions() {
		s := subject{data: synthetic.Data(120, 1), config: facet.Config{Method: "kmeans", Partition: partition, MaxK: 7, Hardware: hardware}}
		s.result = fit(t, s.data, s.config)
		expectClasses(t, s.data, s.result)
		everyStageCanBeCancelled(t, s)
		s.config.K, s.config.MaxK = s.result.Model.K(), 0
		s.expectSame(t, s.data, s.config)
	}
}

func TestAResolutionDecidesK(t *testing.T) {
	data, config := synthetic.Data(120, 1), facet.Config{Method: "kmeans", Resolution: 0.5, Hardware: hardware}
	coarse := fit(t, data, config)
	expectClasses(t, data, coarse)
	config.Resolution = 8
	fine := fit(t, data, config)
	if fine.Model.K() <= coarse.Model.K() || fine.Model.Partition() != "leiden" || fine.Candidates != nil {
		t.Errorf("got %d clusters from %q, and the candidates %v", fine.Model.K(), fine.Model.Partition(), fine.Candidates)
	}
	savedModelRepeatsTheFit(t, subject{data: data, result: fine})
	config.Resolution = 1e-4
	_, err := facet.Fit(t.Context(), noise(), config)
	expectError(t, err, "one cluster", "Config.Resolution")
}

// coded has a view of codes whose order says nothing of the classes, and one of sparse counts.
func coded() *dataset.Data {
	data := synthetic.Data(80, 1)
	rewrite(data, 0, func(row, column int, _ float32) float32 { return []float32{1, 2, 3, 900}[(row+column)%4] })
	rewrite(data, 1, func(row, column int, _ float32) float32 {
		return []float32{float32(5 + column), 0, 0, 0}[(row+column)%4]
	})
	data.Views[0].Kind = dataset.Categorical
	return data
}

func TestKindsAndTransformsAreThoseThatWereApplied(t *testing.T) {
	data, wantKinds := coded(), []dataset.Kind{dataset.Categorical, dataset.Counts}
	if got, err := facet.Kinds(t.Context(), data); err != nil || !slices.Equal(got, wantKinds) {
		t.Errorf("without a fit, got %q and %v", got, err)
	}
	for name, want := range map[string][]string{
		"kmeans": {"one-hot, centre, pca 48, unit rows", "unit rows, centre, pca 9, unit rows"},
		"gcfagg": {"one-hot", "none"},
		"mflvc":  {"one-hot, minmax", "minmax"},
	} {
		s := subject{data: data, result: fit(t, data, tiny(t, name))}
		if model := load(t, save(t, s.result.Model)); !slices.Equal(model.Kinds(), wantKinds) || !slices.Equal(model.Transforms(), want) {
			t.Errorf("%s has the kinds %q and the transforms %q", name, model.Kinds(), model.Transforms())
		}
		savedModelRepeatsTheFit(t, s)
	}
	data.Views[1].Kind = dataset.Binary
	_, err := facet.Fit(t.Context(), data, tiny(t, "kmeans"))
	expectError(t, err, `view "colour"`, "column 1 holds 5", "Options.Kind")
}

func TestTheWarningsAreTheInputsAndThenTheFits(t *testing.T) {
	data := pick(example(), slices.Repeat([]int{0, 1}, 6))
	data.Warnings = []string{"look at the input"}
	got := fit(t, data, tiny(t, "kmeans")).Warnings
	if len(got) != 2 || got[0] != data.Warnings[0] || !strings.Contains(got[1], "only 2 of the 4 clusters have samples") {
		t.Errorf("got %q", got)
	}
}

func TestAConfigSurvivesJSON(t *testing.T) {
	want := facet.Config{
		MinK: 3, MaxK: 9, Method: "gcfagg", Preset: "hdigit", Settings: map[string]string{"epochs": "1"}, Partition: "leiden", Resolution: 0.5,
		Scale: "log", ScaleOf: map[string]string{"1": "l2"}, Seed: 1 << 63, Hardware: hardware,
		Track: facet.Track{Every: 2}, Checkpoints: facet.CheckpointOptions{Every: time.Second},
	}
	written, got := want, facet.Config{}
	written.Progress, written.Track.Score, written.Checkpoints = func(facet.Progress) {}, sizeOfFirst, keepAll(nil, time.Second)
	text, err := json.Marshal(written)
	if err := cmp.Or(err, json.Unmarshal(text, &got)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v from %s", got, err, text)
	}
}
