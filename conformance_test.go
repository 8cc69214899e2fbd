package facet_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/synthetic"
)

// subject is one method, fitted on one kind of data.
type subject struct {
	data   *dataset.Data
	config facet.Config
	result *facet.Result
}

// promises are what every method keeps, on every kind of data that it takes.
var promises = []struct {
	name  string
	check func(*testing.T, subject)
}{
	{"same bytes at any thread count", sameBytesAtAnyThreadCount},
	{"the seed matters", seedMatters},
	{"labels have no effect", labelsHaveNoEffect},
	{"absent rows have no effect", absentRowsHaveNoEffect},
	{"a saved model repeats the fit", savedModelRepeatsTheFit},
	{"a sample is placed on its own", sampleIsPlacedOnItsOwn},
	{"predictions may run at once", predictionsMayRunAtOnce},
	{"every stage can be cancelled", everyStageCanBeCancelled},
	{"a fit resumes after any step", resumesAfterAnyStep},
	{"tracking has no effect", trackingHasNoEffect},
}

// TestConformance runs on every method in the table.
func TestConformance(t *testing.T) {
	for _, m := range facet.Methods() {
		t.Run(m.Name, func(t *testing.T) {
			t.Run("complete", func(t *testing.T) { keepsPromises(t, m, example()) })
			t.Run("missing views", func(t *testing.T) {
				if m.MissingViews {
					keepsPromises(t, m, hide(t, example()))
				} else {
					refusesMissingViews(t, m)
				}
			})
			t.Run("three views", func(t *testing.T) { takesOrRefusesThreeViews(t, m) })
			t.Run("one view", func(t *testing.T) { takesOrRefusesOneView(t, m) })
			t.Run("awkward data", func(t *testing.T) { takesAwkwardData(t, m) })
			t.Run("presets", func(t *testing.T) { presetsWork(t, m) })
			t.Run("description", func(t *testing.T) { isDescribed(t, m) })
		})
	}
}

func keepsPromises(t *testing.T, m facet.Method, data *dataset.Data) {
	s := subject{data: data, config: tiny(t, m.Name)}
	s.result = fit(t, s.data, s.config)
	for _, promise := range promises {
		t.Run(promise.name, func(t *testing.T) { promise.check(t, s) })
	}
}

// expectSame checks that another fit has the subject's result, byte for byte.
func (s subject) expectSame(t *testing.T, data *dataset.Data, config facet.Config) *facet.Result {
	t.Helper()
	other := fit(t, data, config)
	if !placesAlike(&other.Prediction, &s.result.Prediction) {
		t.Error("the predictions differ")
	}
	if !slices.Equal(other.Importance, s.result.Importance) {
		t.Error("the importances differ")
	}
	if !bytes.Equal(save(t, other.Model), save(t, s.result.Model)) {
		t.Error("the model files differ")
	}
	return other
}

func sameBytesAtAnyThreadCount(t *testing.T, s subject) {
	for _, s.config.Hardware.Threads = range []int{1, 2} {
		s.expectSame(t, s.data, s.config)
	}
}

func seedMatters(t *testing.T, s subject) {
	if s.config.Method == "kmeans" || s.config.Method == "cca" {
		t.Skip("its embedding of narrow views is exact")
	}
	s.config.Seed++
	// The default method may keep an exact PCA too, but then its training has differed.
	other := fit(t, s.data, s.config)
	kept := s.config.Method != facet.DefaultMethod || reflect.DeepEqual(other.History, s.result.History)
	if kept && reflect.DeepEqual(other.Embedding, s.result.Embedding) {
		t.Error("another seed gave the same embedding")
	}
}

func labelsHaveNoEffect(t *testing.T, s subject) {
	unlabelled := *s.data
	unlabelled.Labels = nil
	s.expectSame(t, &unlabelled, s.config)
}

func absentRowsHaveNoEffect(t *testing.T, s subject) {
	spoiled := &dataset.Data{Views: slices.Clone(s.data.Views)}
	for v, view := range s.data.Views {
		rewrite(spoiled, v, func(row, _ int, x float32) float32 {
			if !view.Has(row) {
				return float32(math.NaN())
			}
			return x
		})
	}
	s.expectSame(t, spoiled, s.config)
}

func savedModelRepeatsTheFit(t *testing.T, s subject) {
	file := save(t, s.result.Model)
	model := load(t, file)
	got := predict(t, model, s.data)
	if !placesAlike(got, &s.result.Prediction) {
		t.Error("the loaded model's prediction is not the fit's")
	}
	if len(got.Novelty) != s.data.Samples() || !slices.Equal(got.Novelty, predict(t, s.result.Model, s.data).Novelty) {
		t.Error("the loaded model's novelty is not the fitted one's")
	}
	if !bytes.Equal(save(t, model), file) {
		t.Error("the loaded model saves other bytes")
	}
}

func sampleIsPlacedOnItsOwn(t *testing.T, s subject) {
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(s.data.Samples())
	novelty := predict(t, s.result.Model, s.data).Novelty
	for _, rows := range [][]int{shuffled, shuffled[:40], shuffled[:7], shuffled[:3], {0}, {1}, {2}, {3}} {
		got := predict(t, s.result.Model, pick(s.data, rows))
		for i, row := range rows {
			if got.Novelty[i] != novelty[row] {
				t.Fatalf("among %d rows, the novelty of sample %d went from %v to %v", len(rows), row, novelty[row], got.Novelty[i])
			}
			gap := largestDifference(got.Embedding[i], s.result.Embedding[row])
			if got.Clusters[i] != s.result.Clusters[row] || got.Confidence[i] != s.result.Confidence[row] || gap != 0 {
				t.Fatalf("among %d rows, sample %d went from cluster %d to %d, and its embedding moved by %g",
					len(rows), row, s.result.Clusters[row], got.Clusters[i], gap)
			}
		}
	}
}

func predictionsMayRunAtOnce(t *testing.T, s subject) {
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			got, err := s.result.Model.Predict(t.Context(), s.data, hardware)
			if err != nil || !placesAlike(got, &s.result.Prediction) {
				t.Errorf("a concurrent prediction is not the fit's (error: %v)", err)
			}
		})
	}
	group.Wait()
}

func everyStageCanBeCancelled(t *testing.T, s subject) {
	for _, stage := range s.result.Stages {
		ctx, cancel := context.WithCancel(t.Context())
		late := 0
		s.config.Progress = func(p facet.Progress) {
			if ctx.Err() != nil {
				late++
			}
			if p.Stage == stage.Name {
				cancel()
			}
		}
		_, err := facet.Fit(ctx, s.data, s.config)
		cancel()
		if !errors.Is(err, context.Canceled) || late > 1 {
			t.Errorf("cancelled as %s began, Fit reported progress %d more times and returned %v", stage.Name, late, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.result.Model.Predict(ctx, s.data, hardware); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Predict returned %v", err)
	}
}

func refusesMissingViews(t *testing.T, m facet.Method) {
	phrases := []string{m.Name + " cannot take missing views"}
	for _, other := range facet.Methods() {
		if other.MissingViews && other.MinViews <= 2 {
			phrases = append(phrases, other.Name)
		}
	}
	_, err := facet.Fit(t.Context(), hide(t, example()), tiny(t, m.Name))
	expectError(t, err, phrases...)
	_, err = fit(t, example(), tiny(t, m.Name)).Model.Predict(t.Context(), hide(t, example()), hardware)
	expectError(t, err, phrases...)
}

func takesOrRefusesThreeViews(t *testing.T, m facet.Method) {
	data := withThirdView(example())
	if m.MaxViews == 2 {
		_, err := facet.Fit(t.Context(), data, tiny(t, m.Name))
		expectError(t, err, "takes 2 views", "has 3", "Options.Views")
		return
	}
	if m.MissingViews {
		data = hide(t, data)
	}
	keepsPromises(t, m, data)
}

func takesOrRefusesOneView(t *testing.T, m facet.Method) {
	data := &dataset.Data{Views: example().Views[:1]}
	if m.MinViews > 1 {
		_, err := facet.Fit(t.Context(), data, tiny(t, m.Name))
		expectError(t, err, "has 1", "Config.Method", facet.DefaultMethod)
		return
	}
	keepsPromises(t, m, data)
}

func takesAwkwardData(t *testing.T, m facet.Method) {
	oneColumn := example()
	first := matrix.New(oneColumn.Samples(), 1)
	for i := range first.Data {
		first.Data[i] = float32(i%synthetic.Clusters) - 1
	}
	oneColumn.Views[1] = dataset.View{Name: "single", Values: first}

	for name, data := range map[string]*dataset.Data{
		"40 samples":            synthetic.Data(40, 1),
		"one more than a batch": synthetic.Data(257, 1),
		"a one-column view":     oneColumn,
		"constant columns":      rewrite(example(), 0, func(_, column int, x float32) float32 { return []float32{x, 0, 5}[column%3] }),
		"a constant view":       rewrite(example(), 0, func(int, int, float32) float32 { return 1 }),
		"duplicate rows":        pick(example(), slices.Repeat([]int{0, 1, 2, 3, 4, 5}, 10)),
	} {
		t.Run(name, func(t *testing.T) {
			s := subject{data: data, result: fit(t, data, tiny(t, m.Name))}
			savedModelRepeatsTheFit(t, s)
		})
	}
}

// presetsWork also shows that each preset's values are within their settings'
// bounds, since Load checks them.
func presetsWork(t *testing.T, m facet.Method) {
	data := synthetic.Data(40, 1)
	for _, preset := range m.Presets {
		t.Run(preset, func(t *testing.T) {
			config := tiny(t, m.Name)
			config.Preset = preset
			savedModelRepeatsTheFit(t, subject{data: data, result: fit(t, data, config)})
		})
	}
}

func isDescribed(t *testing.T, m facet.Method) {
	if m.Summary == "" || m.Source == "" || m.MinViews < 1 {
		t.Errorf("the description is incomplete: %+v", m)
	}
	defaults := make(map[string]string)
	for _, s := range m.Settings {
		if _, repeated := defaults[s.Key]; repeated || s.Help == "" || s.Key != strings.ToLower(s.Key) {
			t.Errorf("setting %q is repeated, has no help, or is not in lower case", s.Key)
		}
		defaults[s.Key] = s.Text()
	}
	if err := (facet.Config{Method: m.Name, K: 2, Settings: defaults}).Validate(); err != nil {
		t.Errorf("the defaults, as listed, are refused: %v", err)
	}
}
