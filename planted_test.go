package facet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/metrics"
)

// planter generates small versions of the situations in bench/suite/planted.py.
type planter struct {
	*rand.Rand
	classes []int
}

func newPlanter(sizes ...int) planter {
	p := planter{Rand: rand.New(rand.NewPCG(1, 2))}
	for class, size := range sizes {
		p.classes = append(p.classes, slices.Repeat([]int{class}, size)...)
	}
	p.Shuffle(len(p.classes), func(i, j int) { p.classes[i], p.classes[j] = p.classes[j], p.classes[i] })
	return p
}

func (p planter) table(width int, cell func(i, j int) float64) matrix.Dense {
	m := matrix.New(len(p.classes), width)
	for i := range m.Rows {
		for j := range width {
			m.Row(i)[j] = float32(cell(i, j))
		}
	}
	return m
}

func (p planter) normal(width int) matrix.Dense {
	return p.table(width, func(int, int) float64 { return p.NormFloat64() })
}

// measured is unit noise, and a shift for each class in the first informative columns.
func (p planter) measured(width, informative int, shift float64) matrix.Dense {
	means := p.normal(informative)
	return p.table(width, func(i, j int) float64 {
		if j < informative {
			return shift*float64(means.Row(p.classes[i])[j]) + p.NormFloat64()
		}
		return p.NormFloat64()
	})
}

// counted has totals that vary from sample to sample, by the given deviation of their logarithm.
func (p planter) counted(width, informative int, mean, depth float64) matrix.Dense {
	base, effects, depths := p.normal(width), p.normal(informative), p.normal(1)
	return p.table(width, func(i, j int) float64 {
		rate := float64(base.Data[j]) + depth*float64(depths.Data[i]) + 0.3*p.NormFloat64()
		if j < informative {
			rate += 1.2 * float64(effects.Row(p.classes[i])[j])
		}
		return distuv.Poisson{Lambda: mean * math.Exp(rate), Src: p.Rand}.Rand()
	})
}

func (p planter) gradient(width int, along matrix.Dense) matrix.Dense {
	slopes := p.normal(width)
	return p.table(width, func(i, j int) float64 { return float64(along.Data[i]*slopes.Data[j]) + p.NormFloat64() })
}

func (p planter) flags(width int, rate float64) matrix.Dense {
	return p.table(width, func(int, int) float64 { return distuv.Bernoulli{P: rate, Src: p.Rand}.Rand() })
}

// merging returns the planter with each class replaced.
func (p planter) merging(classes ...int) planter {
	p.classes = slices.Clone(p.classes)
	for i, class := range p.classes {
		p.classes[i] = classes[class]
	}
	return p
}

// overwrite sets a block of cells, in the first rows.
func overwrite(m matrix.Dense, rows, columns int, value float64) matrix.Dense {
	for i := range rows {
		for j := range columns {
			m.Row(i)[j] = float32(value)
		}
	}
	return m
}

// plantedData treats NaN as the loader does.
func plantedData(t *testing.T, views ...matrix.Dense) *dataset.Data {
	t.Helper()
	data := &dataset.Data{}
	for v, values := range views {
		data.Views = append(data.Views, dataset.View{Name: fmt.Sprint("view", v+1), Values: values})
	}
	schemas := data.Schemas()
	data, err := data.Match(schemas)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (p planter) ari(t *testing.T, clusters []int) float64 {
	t.Helper()
	scores, err := metrics.Score(p.classes, clusters)
	if err != nil {
		t.Fatal(err)
	}
	return scores.ARI
}

// quick is the default method with a small network.
func quick(k int) facet.Config {
	return facet.Config{K: k, Settings: map[string]string{"hidden": "32", "batch-size": "64", "epochs": "5"}, Hardware: hardware}
}

type views = []matrix.Dense

func TestTheDefaultSolvesPlantedSituations(t *testing.T) {
	even, nan := []int{50, 50, 50}, math.NaN()
	for name, situation := range map[string]struct {
		sizes []int
		views func(p planter) views
		// setAside lists the views that a warning must name.
		setAside []string
	}{
		"two random columns": {even, func(p planter) views { return views{p.measured(200, 60, 0.8), p.normal(2)} }, []string{"view2"}},
		"a random flag":      {even, func(p planter) views { return views{p.measured(200, 60, 0.8), p.flags(1, 0.5)} }, []string{"view2"}},
		"random mutations":   {even, func(p planter) views { return views{p.measured(200, 60, 0.8), p.flags(20, 0.08)} }, []string{"view2"}},
		"the narrow view has the clusters": {even, func(p planter) views {
			return views{p.gradient(300, p.normal(1)), p.table(2, func(i, j int) float64 { return 8*float64((p.classes[i]>>j)&1) + p.NormFloat64() })}
		}, []string{"view1"}},
		"two views share a gradient": {even, func(p planter) views {
			along := p.normal(1)
			return views{p.measured(30, 30, 1.5), p.gradient(30, along), p.gradient(30, along)}
		}, []string{"view2", "view3"}},
		"complementary views": {[]int{60, 60, 60, 60}, func(p planter) views {
			return views{p.merging(0, 0, 1, 2).counted(300, 90, 0.4, 0.3), p.merging(0, 1, 2, 2).counted(15, 15, 50, 0.3)}
		}, nil},
		"few wide samples":   {[]int{40, 40}, func(p planter) views { return views{p.measured(1000, 120, 0.7)} }, nil},
		"a dominant cluster": {[]int{185, 10, 5}, func(p planter) views { return views{p.measured(10, 10, 5), p.measured(8, 8, 5)} }, nil},
		"twelve samples":     {[]int{4, 4, 4}, func(p planter) views { return views{p.measured(100, 100, 3)} }, nil},
		"low, middle and high": {even, func(p planter) views {
			return views{p.table(15, func(i, _ int) float64 { return 10 + 3*float64(p.classes[i]) + p.NormFloat64() })}
		}, nil},
		"uneven depth": {[]int{60, 60}, func(p planter) views { return views{p.counted(200, 20, 50, 1)} }, nil},
		"estimated counts": {[]int{12, 8, 4}, func(p planter) views {
			counts := p.counted(600, 60, 50, 0.6)
			counts.Data[0] += 0.5
			return views{counts}
		}, nil},
		"a smaller panel": {even, func(p planter) views {
			return views{overwrite(p.measured(200, 200, 0.7), 60, 120, nan), overwrite(p.measured(150, 150, 0.7), 60, 90, nan)}
		}, nil},
		"missing antibodies": {even, func(p planter) views {
			return views{p.counted(300, 90, 0.4, 0.3), overwrite(p.counted(20, 20, 30, 0.3), 75, 10, nan)}
		}, nil},
		"rare grades": {[]int{120, 100, 80}, func(p planter) views {
			grades := p.table(8, func(int, int) float64 { return float64(max(p.IntN(300)-297, 0)) })
			return views{matrix.Join(views{p.measured(12, 12, 1.5), grades})}
		}, nil},
		"scores at their floor": {[]int{300, 150}, func(p planter) views {
			return views{p.table(9, func(i, _ int) float64 {
				return 1 + []float64{distuv.Poisson{Lambda: 0.4, Src: p.Rand}.Rand(), float64(p.IntN(10))}[p.classes[i]]
			})}
		}, nil},
		"an absent assay as zeros": {even, func(p planter) views {
			return views{p.counted(300, 90, 0.4, 0.3), overwrite(p.counted(20, 20, 30, 0.3), 60, 20, 0)}
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlanter(situation.sizes...)
			result := fit(t, plantedData(t, situation.views(p)...), quick(0))
			if ari := p.ari(t, result.Clusters); ari < 0.9 || result.Model.K() != len(situation.sizes) || result.Structureless {
				t.Errorf("got an ARI of %.2f at k = %d, and the warnings %q", ari, result.Model.K(), result.Warnings)
			}
			for v, weight := range result.Model.Weights() {
				view := fmt.Sprint("view", v+1)
				named := slices.ContainsFunc(result.Warnings, func(w string) bool { return strings.Contains(w, `"`+view+`" was set aside`) })
				if want := slices.Contains(situation.setAside, view); want != named || want != (weight == 0) {
					t.Errorf("%s has a weight of %v, and the warnings are %q", view, weight, result.Warnings)
				}
			}
		})
	}
}

func TestTwoMoonsAreFollowed(t *testing.T) {
	p := newPlanter(150, 150)
	angles := p.table(1, func(int, int) float64 { return math.Pi * p.Float64() })
	moons := p.table(2, func(i, j int) float64 {
		class, angle := float64(p.classes[i]), float64(angles.Data[i])
		return []float64{class + (1-2*class)*math.Cos(angle), class/2 + (1-2*class)*math.Sin(angle)}[j] + 0.05*p.NormFloat64()
	})
	if ari := p.ari(t, fit(t, plantedData(t, moons), quick(0)).Clusters); ari < 0.9 {
		t.Errorf("got an ARI of %.2f", ari)
	}
}

func TestAGivenKIsNotSpentOnASplinter(t *testing.T) {
	p := newPlanter(300, 300)
	view := p.table(40, func(i, j int) float64 { return float64(p.classes[i]*(j%2)) + p.NormFloat64() })
	// Fifteen samples are much alike, and so make an island in the graph.
	for i := 1; i < 15; i++ {
		for j, x := range view.Row(0) {
			view.Row(i)[j] = x + 0.5*float32(p.NormFloat64())
		}
		p.classes[i] = p.classes[0]
	}
	if ari := p.ari(t, fit(t, plantedData(t, view), quick(2)).Clusters); ari < 0.85 {
		t.Errorf("got an ARI of %.2f", ari)
	}
}

func TestReplicatesCountOnce(t *testing.T) {
	// triplicates gives three noisy copies of each of 30 subjects.
	triplicates := func(shift float64) (planter, *dataset.Data) {
		p := newPlanter(12, 10, 8)
		subjects := p.measured(200, 200, shift)
		p.classes = slices.Repeat(p.classes, 3)
		return p, plantedData(t, p.table(200, func(i, j int) float64 { return float64(subjects.Row(i % 30)[j]) + 0.3*p.NormFloat64() }))
	}
	p, data := triplicates(1)
	if result := fit(t, data, quick(0)); p.ari(t, result.Clusters) < 0.99 || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "replicates") {
		t.Errorf("got k = %d, and the warnings %q", result.Model.K(), result.Warnings)
	}
	// The subjects are the clusters if their number is given, or if they fall into no classes.
	_, classless := triplicates(0)
	for _, result := range []*facet.Result{fit(t, data, quick(30)), fit(t, classless, quick(0))} {
		if result.Model.K() != 30 || !slices.Equal(result.Clusters[:60], result.Clusters[30:]) {
			t.Errorf("got the clusters %v", result.Clusters)
		}
	}
}

func TestASampleOfMostlyGapsHasLittleConfidence(t *testing.T) {
	p := newPlanter(70, 50, 30)
	data := plantedData(t, overwrite(p.measured(40, 40, 1), 10, 38, math.NaN()))
	result := fit(t, data, quick(3))
	for _, got := range []*facet.Prediction{&result.Prediction, predict(t, result.Model, data)} {
		if slices.Max(got.Confidence[:10]) > 0.11 || median(got.Confidence[10:]) < 0.9 {
			t.Errorf("got the confidences %v", got.Confidence)
		}
	}
}

func TestAFeatureThatWasConstantDoesNotMoveNewSamples(t *testing.T) {
	p := newPlanter(50, 50, 50)
	values := overwrite(p.measured(30, 30, 1), 150, 1, 0)
	result := fit(t, plantedData(t, values), quick(3))
	if got := predict(t, result.Model, plantedData(t, overwrite(values, 150, 1, 1000))); !slices.Equal(got.Clusters, result.Clusters) {
		t.Errorf("the clusters went from %v to %v", result.Clusters, got.Clusters)
	}
}

func TestWeightsDecideBetweenViewsThatDisagree(t *testing.T) {
	first, second := newPlanter(75, 75), newPlanter(75, 75)
	slices.Sort(second.classes)
	second.Rand = first.Rand
	data := plantedData(t, first.measured(20, 20, 2), second.measured(20, 20, 2))
	if warnings := fit(t, data, quick(2)).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], `"view1" and "view2" show different groupings`) {
		t.Errorf("got the warnings %q", warnings)
	}
	for _, c := range []struct {
		weights map[string]float64
		want    []float64
		follows planter
	}{
		{map[string]float64{"view2": 0}, []float64{1, 0}, first},
		{map[string]float64{"view1": 0.125, "2": 8}, []float64{0.125, 8}, second},
	} {
		config := quick(2)
		config.WeightOf = c.weights
		result := fit(t, data, config)
		if got := load(t, save(t, result.Model)).Weights(); !slices.Equal(got, c.want) || c.follows.ari(t, result.Clusters) < 0.9 {
			t.Errorf("%v gave the weights %v and an ARI of %.2f", c.weights, got, c.follows.ari(t, result.Clusters))
		}
	}
	for phrase, config := range map[string]facet.Config{
		"every view aside": {WeightOf: map[string]float64{"1": 0, "2": 0}},
		"a weight of -1":   {WeightOf: map[string]float64{"1": -1}},
		`view "genes"`:     {WeightOf: map[string]float64{"genes": 1}},
		"all views alike":  {WeightOf: map[string]float64{"1": 1}, Method: "kmeans"},
	} {
		_, err := facet.Fit(t.Context(), data, config)
		expectError(t, err, phrase)
	}
}
