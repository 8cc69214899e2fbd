package facet_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/synthetic"
)

func median(values []float32) float32 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func shareUnusual(values []float32) float64 {
	const bound = 0.99
	above := slices.DeleteFunc(slices.Clone(values), func(x float32) bool { return x <= bound })
	return float64(len(above)) / float64(len(values))
}

func rowsWhere(count int, wanted func(i int) bool) []int {
	return slices.DeleteFunc(firstRows(count), func(i int) bool { return !wanted(i) })
}

func TestAnUnseenClassIsNovel(t *testing.T) {
	p := newPlanter(200, 200, 200, 200, 50)
	// The second view has more columns than the training data has samples.
	data := plantedData(t, p.measured(20, 20, 1.5), p.measured(500, 500, 0.5))
	part := func(wanted func(i int) bool) *dataset.Data { return pick(data, rowsWhere(len(p.classes), wanted)) }
	training, clean := part(func(i int) bool { return p.classes[i] < 4 && i%4 == 0 }), part(func(i int) bool { return p.classes[i] < 4 && i%4 > 0 })
	for _, method := range []string{facet.DefaultMethod, "gcfagg", "mflvc"} {
		model := load(t, save(t, fit(t, training, tiny(t, method)).Model))
		known, unseen := predict(t, model, clean), predict(t, model, part(func(i int) bool { return p.classes[i] == 4 }))
		if middle, high := median(known.Novelty), shareUnusual(known.Novelty); middle < 0.3 || middle > 0.7 || high > 0.05 || known.Warnings != nil {
			t.Errorf("%s: clean samples have a median novelty of %.2f, %.3f are above 0.99, and the warnings are %q", method, middle, high, known.Warnings)
		}
		if slices.Min(unseen.Novelty) < 0.99 || median(unseen.Confidence) > 0.1 {
			t.Errorf("%s: an unseen class has a novelty from %.3f, and a median confidence of %.2f", method, slices.Min(unseen.Novelty), median(unseen.Confidence))
		}
	}
}

func TestAShiftedCohortIsNamedWithItsCause(t *testing.T) {
	p := newPlanter(100, 100, 100, 100)
	logged := p.measured(30, 30, 1)
	for j := range logged.Data {
		logged.Data[j] += 6
	}
	data := plantedData(t, logged, p.counted(60, 30, 20, 0.3))
	data.Views[0].Name, data.Views[1].Name = "protein", "rna"
	model := fit(t, pick(data, firstRows(200)), tiny(t, facet.DefaultMethod)).Model
	cohort := func() *dataset.Data { return pick(data, firstRows(400)[200:]) }
	means, deviations := make([]float32, 30), make([]float32, 30)
	for j := range means {
		column := matrix.Collect(cohort().Views[0].Values).Transposed().Row(j)
		for _, x := range column {
			means[j], deviations[j] = means[j]+x/200, deviations[j]+x*x/200
		}
		deviations[j] = float32(math.Sqrt(float64(deviations[j] - means[j]*means[j])))
	}
	for _, c := range []struct {
		view   int
		change func(j int, x float32) float32
		cause  string
	}{
		{0, func(_ int, x float32) float32 { return x * 1000 }, "about 1000 times those of the training data, so they may be in other units"},
		{1, func(_ int, x float32) float32 { return x / 1000 }, "other units"},
		{0, func(_ int, x float32) float32 { return float32(math.Exp2(float64(x))) }, "as if they were not logged"},
		{1, func(_ int, x float32) float32 { return float32(math.Log1p(float64(x))) }, "as if they were logged"},
		{0, func(j int, x float32) float32 { return (x - means[j]) / deviations[j] }, "seem to be standardised"},
		{0, func(j int, x float32) float32 { return x + float32(j%3-1)*3 }, "another batch"},
	} {
		got := predict(t, model, rewrite(cohort(), c.view, func(_, j int, x float32) float32 { return c.change(j, x) }))
		if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], c.cause) || !strings.Contains(got.Warnings[0], data.Views[c.view].Name) {
			t.Errorf("got the warnings %q, want one with %q", got.Warnings, c.cause)
		}
		if confidence := median(got.Confidence); confidence > 0.2 {
			t.Errorf("with the cause %q, the median confidence is %.2f", c.cause, confidence)
		}
	}
}

func TestAWildTrainingSampleKeepsItsConfidenceAndHidesNoOther(t *testing.T) {
	// One of these is held out.
	for wild := range 6 {
		data := rewrite(synthetic.Data(80, 1), 0, func(i, _ int, x float32) float32 { return x * map[bool]float32{true: 1e4, false: 1}[i == wild] })
		result := fit(t, data, tiny(t, "kmeans"))
		if !placesAlike(predict(t, result.Model, data), &result.Prediction) {
			t.Errorf("with sample %d wild, the model does not repeat its fit", wild)
		}
		scaled := rewrite(synthetic.Data(80, 1), 0, func(_, _ int, x float32) float32 { return x * 100 })
		if confidence := median(predict(t, result.Model, scaled).Confidence); confidence > 0.2 {
			t.Errorf("with sample %d wild, data in other units has a median confidence of %.2f", wild, confidence)
		}
	}
}

func TestAFifthOfTheFeaturesMayBeAbsent(t *testing.T) {
	p := newPlanter(30, 30, 30, 30)
	values := p.measured(20, 20, 2)
	first := func(columns int) *dataset.Data {
		data := plantedData(t, values.Left(columns))
		data.Views[0].Name, data.Views[0].Features = "panel", strings.Split("abcdefghijklmnopqrst"[:columns], "")
		return data
	}
	result := fit(t, first(20), tiny(t, facet.DefaultMethod))
	got := predict(t, result.Model, first(16))
	if !slices.Equal(got.Clusters, result.Clusters) || len(got.Warnings) == 0 || !strings.Contains(got.Warnings[0], `"panel" lacks 4 features`) {
		t.Errorf("the clusters changed, or the warnings %q do not tell of the absent features", got.Warnings)
	}
	_, err := result.Model.Predict(t.Context(), first(15), hardware)
	expectError(t, err, "lacks 5 features", "a fifth")
}

// sparseCells has three common types and one that is rarer. Each has a few genes of its own, too faint to single out any one cell.
func sparseCells(t *testing.T) (*dataset.Data, []int) {
	t.Helper()
	p := newPlanter(300, 300, 300, 60)
	data := plantedData(t, p.table(1500, func(i, j int) float64 {
		rate := 0.06
		if j/40 == p.classes[i] {
			rate = 0.5
		}
		return math.Floor(p.ExpFloat64() / math.Log1p(1/rate))
	}))
	data.Views[0].Name = "rna"
	return data, p.classes
}

func TestAnUnseenGroupIsNamedWithinItsCohort(t *testing.T) {
	data, classes := sparseCells(t)
	rows := func(wanted func(i int) bool) []int { return rowsWhere(len(classes), wanted) }
	config := tiny(t, facet.DefaultMethod)
	config.K = 3
	model := load(t, save(t, fit(t, pick(data, rows(func(i int) bool { return classes[i] < 3 && i%3 > 0 })), config).Model))
	known, unseen := rows(func(i int) bool { return classes[i] < 3 && i%3 == 0 }), rows(func(i int) bool { return classes[i] == 3 })
	for name, cohort := range map[string][]int{
		"of known types":    known,
		"of one known type": rows(func(i int) bool { return classes[i] == 0 && i%3 == 0 }),
		"with copies":       slices.Concat(known[:60], slices.Repeat(known[:1], 40)),
	} {
		if got := predict(t, model, pick(data, cohort)); got.NovelGroups != nil || got.Warnings != nil || median(got.Confidence) < 0.8 {
			t.Errorf("a cohort %s has a median confidence of %.2f, and the warnings %q", name, median(got.Confidence), got.Warnings)
		}
	}
	// The last is searched in parts.
	for _, c := range []struct{ copies, known int }{{1, 0}, {1, len(known)}, {8, len(known)}} {
		got, count := predict(t, model, pick(data, slices.Concat(slices.Repeat(unseen, c.copies), slices.Repeat(known[:c.known], c.copies)))), c.copies*len(unseen)
		var members []int
		for _, group := range got.NovelGroups {
			members = append(members, group.Samples...)
		}
		if right := len(rowsWhere(len(members), func(i int) bool { return members[i] < count })); 10*right < 8*count || 10*right < 9*len(members) || !got.Notices.Has("novel-group") {
			t.Errorf("%v: the groups have %d of the %d unseen cells among %d, and the warnings are %q", c, right, count, len(members), got.Warnings)
		}
		if median(got.Confidence[:count]) > 0.5 || c.known > 0 && median(got.Confidence[count:]) < 0.8 {
			t.Errorf("%v: the confidences are %.2f", c, got.Confidence)
		}
	}
}

func TestAFaintBatchEffectIsToldOfAndCostsNoConfidence(t *testing.T) {
	p := newPlanter(150, 150, 150, 150)
	data := plantedData(t, p.measured(2000, 2000, 0.5))
	model := fit(t, pick(data, firstRows(400)), tiny(t, facet.DefaultMethod)).Model
	got := predict(t, model, rewrite(pick(data, firstRows(600)[400:]), 0, func(_, j int, x float32) float32 { return x + 0.25*float32(j%3-1) }))
	if got.NovelGroups != nil || !got.Notices.Has("view-shifted") || median(got.Confidence) < 0.8 {
		t.Errorf("the median confidence is %.2f, and the warnings are %q", median(got.Confidence), got.Warnings)
	}
}

func TestAVeryWideViewIsJudgedOnSomeOfItsColumns(t *testing.T) {
	p := newPlanter(30, 30, 30, 30, 12)
	data := plantedData(t, p.measured(20000, 20000, 0.5))
	part := func(wanted func(i int) bool) *dataset.Data { return pick(data, rowsWhere(len(p.classes), wanted)) }
	model := load(t, save(t, fit(t, part(func(i int) bool { return p.classes[i] < 4 && i%4 > 0 }), tiny(t, "kmeans")).Model))
	known, unseen := predict(t, model, part(func(i int) bool { return p.classes[i] < 4 && i%4 == 0 })), predict(t, model, part(func(i int) bool { return p.classes[i] == 4 }))
	if known.Warnings != nil || shareUnusual(known.Novelty) > 0.1 || slices.Min(unseen.Novelty) < 0.99 {
		t.Errorf("known samples have the novelty %.2f and the warnings %q, and unseen ones %.2f", known.Novelty, known.Warnings, unseen.Novelty)
	}
}

func TestTheTrainingDataIsNeverNovel(t *testing.T) {
	for _, shape := range [][2]int{{20, 5000}, {40, 500}, {150, 400}} {
		p := newPlanter(shape[0], shape[0], shape[0], shape[0])
		data := plantedData(t, p.measured(shape[1], 100, 2))
		result := fit(t, data, tiny(t, facet.DefaultMethod))
		got := predict(t, result.Model, data)
		if share := shareUnusual(got.Novelty); share > 0.03 || got.Warnings != nil || median(result.Confidence) < 0.9 {
			t.Errorf("%v: %.2f of it is novel, with the warnings %q, and the median confidence is %.2f", shape, share, got.Warnings, median(result.Confidence))
		}
	}
}
