package facet_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/synthetic"
)

// refitted is tiny, with k clusters and a few refits.
func refitted(t *testing.T, method string, k int) facet.Config {
	t.Helper()
	config := tiny(t, method)
	config.K, config.Resamples = k, 4
	return config
}

func TestOnlyRealClustersAreBothStableAndSeparated(t *testing.T) {
	p := newPlanter(120, 100, 50, 30)
	even := p.table(1, func(int, int) float64 { return 3.4 * (p.Float64() - 0.5) })
	clustered := plantedData(t, p.measured(20, 20, 1.5))
	noise := map[string]*dataset.Data{
		"noise":       plantedData(t, p.normal(20)),
		"heavy tails": plantedData(t, p.table(20, func(int, int) float64 { return p.NormFloat64() / p.NormFloat64() })),
		// The refits share the fit's components, which must not hand them its answer.
		"few wide samples": plantedData(t, newPlanter(60).normal(3000)),
	}
	gradients := map[string]*dataset.Data{"a normal gradient": plantedData(t, p.gradient(20, p.normal(1))), "an even gradient": plantedData(t, p.gradient(50, even))}
	for _, method := range []string{facet.DefaultMethod, "kmeans"} {
		r := fit(t, clustered, refitted(t, method, 4))
		if s := r.Stability; s.Overall < 0.9 || slices.Min(s.Clusters) < 0.9 || !slices.Equal(s.Wins, []facet.Win{{K: 4, Share: 1}}) || r.Separation < 0.9 || r.Warnings != nil {
			t.Errorf("%s: clear clusters have the stability %+v, a separation of %.2f and the warnings %q", method, s.Clusters, r.Separation, r.Warnings)
		}
		for name, data := range noise {
			if r := fit(t, data, refitted(t, method, 2)); r.Stability.Overall >= 0.5 || !r.Structureless {
				t.Errorf("%s: the halves of %s have a stability of %.2f, and a separation of %.2f", method, name, r.Stability.Overall, r.Separation)
			}
		}
		for name, data := range gradients {
			if r := fit(t, data, refitted(t, method, 2)); !r.Structureless || !r.Notices.Has("no-clusters") {
				t.Errorf("%s: the halves of %s have a separation of %.2f", method, name, r.Separation)
			}
		}
	}
}

func TestClassesThatTouchAreStableWithoutAGap(t *testing.T) {
	const distance, width = 2.6, 9
	p := newPlanter(400, 400)
	data := plantedData(t, p.table(width, func(i, _ int) float64 { return distance/math.Sqrt(width)*float64(p.classes[i]) + p.NormFloat64() }))
	for _, method := range []string{facet.DefaultMethod, "kmeans"} {
		r := fit(t, data, facet.Config{Method: method, K: 2, Hardware: hardware})
		if r.Stability.Overall < 0.8 || r.Separation < 0.2 || r.Separation >= 0.5 || r.Warnings != nil {
			t.Errorf("%s: the stability is %.2f, the separation %.2f, and the warnings are %q", method, r.Stability.Overall, r.Separation, r.Warnings)
		}
	}
}

func TestASplitClusterIsTheUnstableOne(t *testing.T) {
	// There are more samples than the refits see.
	p := newPlanter(1600, 700, 600)
	result := fit(t, plantedData(t, p.measured(8, 8, 4)), refitted(t, "kmeans", 4))
	s := result.Stability
	for i, class := range p.classes {
		if whole := class > 0; (s.Samples[i] > 0.95) != whole || (s.Clusters[result.Clusters[i]] > 0.95) != whole {
			t.Fatalf("sample %d of class %d has a stability of %.2f, and its cluster %.2f", i, class, s.Samples[i], s.Clusters[result.Clusters[i]])
		}
	}
	if !slices.Equal(s.Wins, []facet.Win{{K: 3, Share: 1}}) {
		t.Errorf("the wins are %v", s.Wins)
	}
	shown := s.Consensus.Samples
	if len(shown) < 150 || len(shown) > 200 || !slices.IsSortedFunc(shown, func(a, b int) int { return result.Clusters[a] - result.Clusters[b] }) {
		t.Fatalf("the consensus has %d samples, or they are not in the order of their clusters", len(shown))
	}
	for i, a := range shown {
		for j, b := range shown {
			if together, same := s.Consensus.Together[i][j], p.classes[a] == p.classes[b]; !same && together > 0 || same && p.classes[a] > 0 && together < 1 {
				t.Fatalf("samples of classes %d and %d are together in %v of the refits", p.classes[a], p.classes[b], together)
			}
		}
	}
}

func TestRefitsChangeNothingAndRepeat(t *testing.T) {
	for _, method := range []string{facet.DefaultMethod, "spectral", "mflvc"} {
		s := subject{data: hide(t, synthetic.Data(80, 1)), config: tiny(t, method)}
		if method == "mflvc" {
			s.data = synthetic.Data(80, 1)
		}
		s.config.K = 0
		if s.result = fit(t, s.data, s.config); s.result.Stability != nil {
			t.Errorf("%s has a stability without refits", method)
		}
		s.config.Resamples = 3
		s.result = s.expectSame(t, s.data, s.config)
		s.config.Hardware.Threads = 2
		if other := s.expectSame(t, s.data, s.config); other.Stability.Resamples != 3 || !reflect.DeepEqual(other.Stability, s.result.Stability) {
			t.Errorf("the stability of %s depends on the threads", method)
		}
		everyStageCanBeCancelled(t, s)
	}
}

func TestOnlyTheDefaultAndTheBaselinesRefitUnasked(t *testing.T) {
	for method, refits := range map[string]bool{facet.DefaultMethod: true, "kmeans": true, "spectral": true, "gcfagg": false} {
		config := tiny(t, method)
		config.Resamples = 0
		if s := fit(t, synthetic.Data(40, 1), config).Stability; (s != nil) != refits {
			t.Errorf("%s has the stability %v", method, s)
		}
	}
	expectError(t, facet.Config{Resamples: 1001}.Validate(), "Config.Resamples", "1000")
}

func TestRefitsTakeAwkwardData(t *testing.T) {
	rare := synthetic.Data(40, 1)
	rare.Views[1].Present = make([]bool, 40)
	rare.Views[1].Present[7] = true
	for name, data := range map[string]*dataset.Data{
		"as many samples as clusters": synthetic.Data(synthetic.Clusters, 1),
		"nine samples":                synthetic.Data(9, 1),
		"a view of one sample":        rare,
		"nothing but a constant":      plantedData(t, matrix.New(30, 2)),
		"duplicate rows":              pick(example(), slices.Repeat([]int{0, 1, 2, 3, 4, 5}, 10)),
	} {
		for _, method := range []string{facet.DefaultMethod, "kmeans", "spectral"} {
			config := tiny(t, method)
			// What cannot be fitted at all is not the refits' concern.
			if _, err := facet.Fit(t.Context(), data, config); err != nil {
				continue
			}
			config.Resamples = 2
			result := fit(t, data, config)
			figures := slices.Concat(result.Stability.Samples, predict(t, load(t, save(t, result.Model)), data).Novelty, []float32{float32(result.Stability.Overall)})
			if slices.ContainsFunc(figures, func(x float32) bool { return math.IsNaN(float64(x)) || x < 0 || x > 1 }) {
				t.Errorf("%s on %s gives the figures %v", method, name, figures)
			}
		}
	}
}

func TestTriplicatesCanBeStable(t *testing.T) {
	p := newPlanter(3, 3, 3)
	if result := fit(t, plantedData(t, p.measured(500, 500, 3)), refitted(t, facet.DefaultMethod, 0)); result.Stability.Overall < 0.9 {
		t.Errorf("got %+v", result.Stability)
	}
}

func TestEachLevelHasItsStability(t *testing.T) {
	// Two groups of two classes each.
	p := newPlanter(80, 80, 80, 80)
	data := plantedData(t, p.table(20, func(i, j int) float64 {
		return p.NormFloat64() + float64(6*(p.classes[i]/2)*(j%2)) + map[bool]float64{true: 4}[j/5 == p.classes[i]]
	}))
	config := refitted(t, facet.DefaultMethod, 0)
	config.MaxK = 7
	for _, level := range fit(t, data, config).Candidates {
		switch s := level.Stability; {
		case s == nil:
			t.Errorf("k = %d has no stability", level.K)
		case (level.K == 2 || level.K == 4) && *s < 0.95, level.K == 7 && *s > 0.85:
			t.Errorf("k = %d has a stability of %.2f", level.K, *s)
		}
	}
}

func TestRefitsDoNotInheritAComponentOfChance(t *testing.T) {
	p := newPlanter(40)
	for draw := range 6 {
		if s := fit(t, plantedData(t, p.normal(3000)), refitted(t, facet.DefaultMethod, 2)).Stability; s.Overall >= 0.5 {
			t.Errorf("draw %d of wide noise has a stability of %.2f", draw, s.Overall)
		}
	}
}
