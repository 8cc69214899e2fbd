package scale_test

import (
	"math"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/scale"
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

func TestEachKindLearnsFromPresentRowsAndSurvivesStorage(t *testing.T) {
	values := matrix.Dense{Rows: 3, Cols: 2, Data: []float32{-3, 4, 99, -99, 0, 4}}
	present := []bool{true, false, true}
	for kind, want := range map[scale.Kind][]float32{
		scale.None:        {-3, 4, 0, 0, 0, 4},
		scale.ZScore:      {-1, 0, 0, 0, 1, 0},
		scale.MinMax:      {0, 0, 0, 0, 1, 0},
		scale.NonNegative: {0, 0, 0, 0, 1, 0},
		scale.MinMaxView:  {0, 1, 0, 0, 3.0 / 7, 1},
		scale.L2:          {-0.6, 0.8, 0, 0, 0, 1},
		scale.Log:         {-1.386294, 1.609438, 0, 0, 0, 1.609438},
	} {
		t.Run(string(kind), func(t *testing.T) {
			learned, err := scale.Learn(kind, values, present)
			if err != nil {
				t.Fatal(err)
			}
			restored, err := scale.Restore(learned.Kind, learned.Parameters)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, restored.Apply(values, present), want)
		})
	}
}

func TestEdgeCases(t *testing.T) {
	sparse := matrix.Sparse{Rows: 2, Cols: 2, Starts: []int{0, 1, 1}, Columns: []int32{1}, Values: []float32{5}}
	for name, c := range map[string]struct {
		kind   scale.Kind
		values matrix.Source
		want   []float32
	}{
		"non-negative values stay": {scale.NonNegative, sparse, []float32{0, 5, 0, 0}},
		"implicit zeros count":     {scale.ZScore, sparse, []float32{0, 1, 0, -1}},
		"a row of zeros":           {scale.L2, sparse, []float32{0, 1, 0, 0}},
		"huge values":              {scale.ZScore, matrix.Dense{Rows: 2, Cols: 1, Data: []float32{-3e38, 3e38}}, []float32{-1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := scale.Learn(c.kind, c.values, nil)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, s.Apply(c.values, nil), c.want)
		})
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	_, unknown := scale.Learn("robust", matrix.New(1, 1), nil)
	_, stored := scale.Restore(scale.NonNegative, matrix.New(2, 1))
	_, shape := scale.Restore(scale.MinMax, matrix.New(1, 1))
	_, zero := scale.Restore(scale.MinMax, matrix.New(2, 1))
	for want, err := range map[string]error{"zscore": unknown, "nonnegative": stored, "1 rows": shape, "by 0": zero} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
