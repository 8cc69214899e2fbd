package prepare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

type cell = func(random *rand.Rand, i, j int) float64

// intensity is a log intensity, or 0 where it is lost.
func intensity(lost func(r *rand.Rand, i, j int) bool) cell {
	return func(r *rand.Rand, i, j int) float64 {
		if lost(r, i, j) {
			return 0
		}
		return 25 + r.NormFloat64()
	}
}

func TestFlawsAreToldFromTheirMirrorImages(t *testing.T) {
	lognormal := func(r *rand.Rand, _, _ int) float64 { return math.Exp(1.5 * r.NormFloat64()) }
	for name, c := range map[string]struct {
		columns int
		cell    cell
		want    Findings
	}{
		"a sample in other units": {4, func(r *rand.Rand, i, _ int) float64 {
			return (20 + r.NormFloat64()) * math.Pow(1000, float64(1-min(i, 1)))
		}, Findings{Wild: 1}},
		"a sample in a smaller unit": {4, func(r *rand.Rand, i, _ int) float64 {
			return (20 + r.NormFloat64()) / math.Pow(1000, float64(1-min(i, 1)))
		}, Findings{Wild: 1}},
		"two samples in two other units": {4, func(r *rand.Rand, i, _ int) float64 {
			return (20 + r.NormFloat64()) * math.Pow(1000, float64(2-min(i, 2)))
		}, Findings{Wild: 2}},
		"long tails":            {4, lognormal, Findings{}},
		"copies":                {6, func(_ *rand.Rand, i, j int) float64 { return math.Sin(float64(max(i, 9) * (7*j + 1))) }, Findings{Copies: 9}},
		"grades that tie":       {3, func(r *rand.Rand, _, _ int) float64 { return float64(1 + r.IntN(3)) }, Findings{}},
		"zeros below the scale": {20, intensity(func(_ *rand.Rand, i, j int) bool { return i == j }), Findings{Undetected: 20}},
		"zeros on the scale":    {4, func(r *rand.Rand, _, _ int) float64 { return max(1+r.NormFloat64(), 0) }, Findings{}},
		"logged counts": {300, func(r *rand.Rand, _, _ int) float64 {
			return math.Log1p(200 * float64(r.IntN(2)*(1+r.IntN(2))))
		}, Findings{}},
	} {
		if _, got, _ := reduced(t, whole(generate(200, c.columns, c.cell)), 1); got.Findings != c.want {
			t.Errorf("%s: found %+v, want %+v", name, got.Findings, c.want)
		}
	}
}

// The lower class lies at the floor, where few values are possible, and so gaps lie all over it. One grade parts the higher class.
func TestGradesThatRiseTogetherKeepTheirLevel(t *testing.T) {
	grades := generate(600, 9, func(r *rand.Rand, i, j int) float64 {
		if i%3 > 0 {
			return min(1+math.Floor(0.5*r.ExpFloat64()), 10)
		}
		if j == 0 {
			return float64(1 + 9*r.IntN(2))
		}
		return min(max(math.Round(7+3*r.NormFloat64()), 1), 10)
	})
	if _, got, _ := reduced(t, whole(grades), 1); got.Findings != (Findings{}) {
		t.Errorf("found %+v", got.Findings)
	}
}

func TestOnlyZerosThatFeaturesShareStayLow(t *testing.T) {
	values := generate(200, 20, intensity(func(r *rand.Rand, i, j int) bool { return j < 3 && i < 50 || j >= 3 && j < 19 && r.IntN(10) == 0 }))
	transform, _, _ := reduced(t, whole(values), 1)
	// The last column had no zeros to learn from.
	upToScores := transform[:slices.IndexFunc(transform, func(s Step) bool { return s.Name == Fill })+1]
	sample := matrix.RowOf(slices.Repeat([]float32{25}, 20)...)
	sample.Data[0], sample.Data[5], sample.Data[19] = 0, 0, 0
	scores, err := upToScores.Apply(t.Context(), linear.NewTeam(1), whole(sample))
	enginetest.Must(t, err)
	if got := scores.Data; got[0] > -1 || got[0] < -3 || math.Abs(float64(got[5])) > 0.5 || math.Abs(float64(got[19])) > 0.5 {
		t.Errorf("got the scores %v", got)
	}
}

func TestOnlyARegionOfEveryClassHasFailed(t *testing.T) {
	var random *rand.Rand
	classes := func(columns int, class func(i int) int) View {
		return whole(generate(300, columns, func(_ *rand.Rand, i, j int) float64 {
			if class(i) == j {
				return 10 + random.NormFloat64()
			}
			return random.NormFloat64()
		}))
	}
	for name, c := range map[string]struct {
		class  func(i int) int
		failed int
	}{
		"a third failed":             {func(i int) int { return []int{5, i % 3, i % 3}[i/100] }, 100},
		"two classes look alike":     {func(i int) int { return min(i%3, 1) }, 0},
		"one class is split":         {func(i int) int { return i%3 + 3*(i%2)*(i%3/2) }, 0},
		"the groupings cross":        {func(i int) int { return i / 100 }, 0},
		"a rare class of all others": {func(i int) int { return []int{5, i % 3}[min(i/15, 1)] }, 0},
	} {
		random = linear.NewRandom(1)
		first := classes(9, func(i int) int { return i % 3 })
		if _, failed, err := Failures(t.Context(), []View{first, classes(6, c.class)}, 1, 0, 1); failed != c.failed || err != nil {
			t.Errorf("%s: %d samples failed, and the error is %v", name, failed, err)
		}
		few := classes(3, func(i int) int { return i % 3 })
		if _, failed, err := Failures(t.Context(), []View{few, classes(6, c.class)}, 1, 0, 1); failed != 0 || err != nil {
			t.Errorf("%s, beside three columns: %d samples failed, and the error is %v", name, failed, err)
		}
	}
}
