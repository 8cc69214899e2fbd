package prepare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/matrix"
)

func expect(t *testing.T, got matrix.Source, want []float32) {
	t.Helper()
	rows, cols := got.Dims()
	row := make([]float32, cols)
	for i := range rows {
		got.CopyRow(row, i)
		for j, x := range row {
			if !(math.Abs(float64(x-want[i*cols+j])) < 1e-5) {
				t.Errorf("row %d, column %d is %v, want %v", i, j, x, want[i*cols+j])
			}
		}
	}
}

func TestEachScalingLearnsFromPresentRowsAndSurvivesStorage(t *testing.T) {
	values := matrix.Dense{Rows: 3, Cols: 2, Data: []float32{-3, 4, 99, -99, 0, 4}}
	present := []bool{true, false, true}
	for kind, want := range map[string][]float32{
		None:        {-3, 4, 0, 0, 0, 4},
		ZScore:      {-1, 0, 0, 0, 1, 0},
		MinMax:      {0, 0, 0, 0, 1, 0},
		NonNegative: {0, 0, 0, 0, 1, 0},
		MinMaxView:  {0, 1, 0, 0, 3.0 / 7, 1},
		L2:          {-0.6, 0.8, 0, 0, 0, 1},
		Log:         {-1.386294, 1.609438, 0, 0, 0, 1.609438},
	} {
		t.Run(kind, func(t *testing.T) {
			view := View{Values: values, Present: present}
			learned, err := Scale(t.Context(), view, kind)
			enginetest.Must(t, err)
			expect(t, stored(t, learned, 2).Lazily(view).Values, want)
		})
	}
}

func TestEdgeCases(t *testing.T) {
	sparse := matrix.Sparse{Rows: 2, Cols: 2, Starts: []int{0, 1, 1}, Columns: []int32{1}, Values: []float32{5}}
	for name, c := range map[string]struct {
		kind   string
		values matrix.Source
		want   []float32
	}{
		"non-negative values stay": {NonNegative, sparse, []float32{0, 5, 0, 0}},
		"implicit zeros count":     {ZScore, sparse, []float32{0, 1, 0, -1}},
		"a row of zeros":           {L2, sparse, []float32{0, 1, 0, 0}},
		"huge values":              {ZScore, matrix.Dense{Rows: 2, Cols: 1, Data: []float32{-3e38, 3e38}}, []float32{-1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := Scale(t.Context(), whole(c.values), c.kind)
			enginetest.Must(t, err)
			expect(t, s.Lazily(whole(c.values)).Values, c.want)
		})
	}
}

// whole returns the view in which every row is present.
func whole(values matrix.Source) View {
	rows, _ := values.Dims()
	return View{Values: values, Present: slices.Repeat([]bool{true}, rows)}
}

// stored returns the transform as a model file would.
func stored(t *testing.T, transform Transform, columns int) Transform {
	t.Helper()
	matrices := map[string]matrix.Dense{"view/10/0.none": {}}
	transform.Store(matrices, "view/1/")
	restored, err := Restore(matrices, "view/1/", columns)
	enginetest.Must(t, err)
	return restored
}

func TestRestoreRefusesStepsThatDoNotFit(t *testing.T) {
	for name, c := range map[string]struct {
		matrices map[string]matrix.Dense
		want     string
	}{
		"no steps":        {nil, "do not fit"},
		"a later step":    {map[string]matrix.Dense{"0.robust": {}}, "unknown step"},
		"a gap":           {map[string]matrix.Dense{"1.none": {}}, "misnumbered"},
		"too few rows":    {map[string]matrix.Dense{"0.minmax": matrix.RowOf(1)}, "do not fit"},
		"a divisor of 0":  {map[string]matrix.Dense{"0.minmax": matrix.New(2, 1)}, "do not fit"},
		"a foreign code":  {map[string]matrix.Dense{"0.one-hot": matrix.RowOf(1, 0, 1)}, "do not fit"},
		"scaled too late": {map[string]matrix.Dense{"0.pca": matrix.RowOf(1), "1.none": {}}, "do not fit"},
	} {
		if _, err := Restore(c.matrices, "", 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.want)
		}
	}
}

func TestAGapStaysAGapAndSpoilsNoOtherCell(t *testing.T) {
	view := whole(matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 4, 3, 4}})
	view.Observed = matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 4, 3, float32(math.NaN())}}
	for _, scaling := range Scalings() {
		s, err := Scale(t.Context(), view, scaling)
		enginetest.Must(t, err)
		if got := matrix.Collect(s.Lazily(view).WithGaps()).Data; slices.IndexFunc(got, isGap) != 3 {
			t.Errorf("%s gave %v", scaling, got)
		}
	}
}
