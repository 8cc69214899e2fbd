package prepare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// declared takes a view through both halves of a transform.
func declared(t *testing.T, kind Kind, view View) (Transform, matrix.Dense) {
	t.Helper()
	view.Kind, view.Declared = kind, true
	scaling, err := Scale(t.Context(), view, None)
	enginetest.Must(t, err)
	balancing, err := Balancing{Components: 64}.Learn(t.Context(), scaling.Lazily(view), 0, 1)
	enginetest.Must(t, err)
	transform := stored(t, slices.Concat(scaling, balancing), view.Columns())
	values, err := transform.Apply(t.Context(), linear.NewTeam(1), view)
	enginetest.Must(t, err)
	return transform, values
}

func table(rows ...[]float32) matrix.Dense {
	return matrix.Dense{Rows: len(rows), Cols: len(rows[0]), Data: slices.Concat(rows...)}
}

// Each case gives the squared distances that its kind promises, from the first row to the others and up to a common factor.
func TestEachKindMeasuresItsOwnDistance(t *testing.T) {
	wide := matrix.New(4, 12)
	wide.Row(1)[0], wide.Row(2)[0], wide.Row(3)[11] = 100, 200, -10
	for kind, c := range map[Kind]struct {
		values matrix.Dense
		want   []float64
	}{
		Counts:      {table([]float32{1, 3}, []float32{3, 1}, []float32{10, 30}, []float32{300, 100}), []float64{1, 0, 1}},
		Binary:      {table([]float32{0, 0}, []float32{0, 1}, []float32{1, 0}, []float32{1, 0}, []float32{1, 0}), []float64{1, 1, 1, 1}},
		Categorical: {table([]float32{1, 5}, []float32{2, 5}, []float32{90, 5}, []float32{90, 6}), []float64{1, 1, 2}},
		Mixed:       {table([]float32{0, 30}, []float32{1, 30}, []float32{0, 70}, []float32{0, 70}), []float64{1, 1, 1}},
		Embedding:   {wide, []float64{1, 4, 0.01}},
	} {
		_, got := declared(t, kind, whole(c.values))
		for i, want := range c.want {
			if ratio := cluster.SquaredDistance(got.Row(0), got.Row(i+1)) / cluster.SquaredDistance(got.Row(0), got.Row(1)); !(math.Abs(ratio-want) < 1e-4) {
				t.Errorf("%s: row %d is at %v, want %v", kind, i+1, ratio, want)
			}
		}
	}
}

func TestAnUnknownCategoryIsTheMeanOfTheKnownOnes(t *testing.T) {
	view := whole(matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1, 1, 1, 5, 2}})
	view.Observed = matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1, 1, 1, 5, float32(math.NaN())}}
	transform, _ := declared(t, Categorical, view)
	scaling, _ := transform.Split()
	expect(t, scaling.Lazily(view.Only([]int{3, 4})).Values, []float32{0, 1, 0.75, 0.25})
	expect(t, scaling.Lazily(whole(matrix.RowOf(7))).Values, []float32{0.75, 0.25})
}

func TestValuesThatBelieTheirKindAreRefused(t *testing.T) {
	values := matrix.New(maxCategories+1, 2)
	for i := range values.Rows {
		values.Row(i)[1] = float32(-i)
	}
	for kind, want := range map[Kind]string{
		Counts: "column 2 holds -1", Binary: "column 2 holds -1", Categorical: "column 2 has more", "ranks": "unknown kind",
	} {
		view := whole(values)
		view.Kind, view.Declared = kind, true
		if _, err := Scale(t.Context(), view, None); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", kind, err, want)
		}
	}
}
