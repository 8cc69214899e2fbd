package balance

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// learnOne balances one view of 12 columns, whose values are a function of the column and a normal number.
func learnOne(t *testing.T, o Options, value func(column int, normal float64) float64) view {
	t.Helper()
	random, values := rand.New(rand.NewPCG(1, 2)), matrix.New(samples, 12)
	for i := range values.Data {
		values.Data[i] = float32(value(i%values.Cols, random.NormFloat64()))
	}
	o.Components = values.Cols
	b, err := o.Learn(t.Context(), method.Job{Threads: 1, Views: []method.View{{Values: values, Present: slices.Repeat([]bool{true}, samples)}}})
	enginetest.Must(t, err)
	return b[0]
}

func TestRootsApplyOnlyWithoutNegativeValues(t *testing.T) {
	squares := learnOne(t, Options{Roots: true}, func(_ int, x float64) float64 { return (10 + x) * (10 + x) })
	if mean := squares.means()[0]; squares.kind != amounts || math.Abs(float64(mean)-10) > 0.3 {
		t.Errorf("squares are of kind %d, with a mean root of %v", squares.kind, mean)
	}
	if signed := learnOne(t, Options{Roots: true}, func(_ int, x float64) float64 { return x }); signed.kind != measurements {
		t.Errorf("signed values are of kind %d", signed.kind)
	}
}

func TestWhiteningRaisesWeakComponents(t *testing.T) {
	// The columns are near copies of each other, so the last component is tiny.
	var shared float64
	copies := func(column int, x float64) float64 {
		if column == 0 {
			shared = x
		}
		return shared + x/1e4
	}
	for _, power := range []float64{0, 0.5, 1} {
		v, want := learnOne(t, Options{Whitening: power}, copies), math.Pow((1+whiteningFloor)/whiteningFloor, power)
		if got := linear.Length(v.axes.Row(11)) / linear.Length(v.axes.Row(0)); math.Abs(got/want-1) > 0.05 {
			t.Errorf("at a power of %v the last axis is %v times as long as the first, want %v", power, got, want)
		}
	}
}
