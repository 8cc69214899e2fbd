package linear

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/matrix"
)

func TestPrincipalFollowsTheSingularValuesOnEitherSide(t *testing.T) {
	const count = 3
	for _, shape := range [][2]int{{30, 4500}, {4500, 30}, {195, 260}, {260, 195}, {2, 5}} {
		random, values := NewRandom(1), matrix.New(shape[0], shape[1])
		for i := range values.Rows {
			for j := range values.Cols {
				values.Row(i)[j] = float32(5 + random.NormFloat64())
				if group := j % count; i%(count+1) == group {
					values.Row(i)[j] += float32(3 + 2*group)
				}
			}
		}
		find := func(threads int) (matrix.Dense, []float64, matrix.Dense) {
			m, team, centred := NewMultiplier(threads), NewTeam(threads), matrix.Collect(values)
			defer m.Close()
			if _, _, err := team.Centre(t.Context(), centred); err != nil {
				t.Fatal(err)
			}
			variances, axes, err := m.Principal(t.Context(), team, centred, count, NewRandom(2))
			if err != nil {
				t.Fatal(err)
			}
			return centred, variances, axes
		}
		centred, variances, axes := find(1)
		if _, _, threaded := find(3); !slices.Equal(axes.Data, threaded.Data) {
			t.Errorf("%v: the axes depend on the threads", shape)
		}
		exact := mat.NewDense(centred.Rows, centred.Cols, nil)
		exact.Apply(func(i, j int, _ float64) float64 { return float64(centred.Row(i)[j]) }, exact)
		var svd mat.SVD
		svd.Factorize(exact, mat.SVDNone)
		for a, singular := range svd.Values(nil)[:min(count, centred.Rows-1)] {
			var along float64
			for i := range centred.Rows {
				along += math.Pow(Dot(centred.Row(i), axes.Row(a)), 2) / float64(centred.Rows)
			}
			if want := singular * singular / float64(centred.Rows); math.Abs(variances[a]/want-1) > 1e-3 || math.Abs(along/want-1) > 1e-3 {
				t.Errorf("%v: component %d has the variance %g, and %g along its axis, want %g", shape, a, variances[a], along, want)
			}
		}
	}
}

func TestASquareIsWholeOverSeveralBandsAndParts(t *testing.T) {
	random, m := NewRandom(1), NewMultiplier(1)
	defer m.Close()
	wide := matrix.New(200, 4200)
	for i := range wide.Data {
		wide.Data[i] = float32(random.IntN(5))
	}
	want := m.ABt(wide, wide)
	for _, a := range []matrix.Dense{wide, wide.Transposed()} {
		if got, err := NewTeam(2).square(t.Context(), a, a.Rows < a.Cols); err != nil || !slices.Equal(got.Data, want.Data) {
			t.Errorf("the square of %d by %d is wrong, or the error is %v", a.Rows, a.Cols, err)
		}
	}
}

func TestTransposingAndColumnSquaresTakeAnyShape(t *testing.T) {
	random := NewRandom(1)
	for _, shape := range [][2]int{{1, 1}, {64, 128}, {67, 4200}, {333, 5}} {
		m, turned := matrix.New(shape[0], shape[1]), matrix.New(shape[1], shape[0])
		for i := range m.Data {
			m.Data[i] = float32(random.IntN(9))
		}
		if err := NewTeam(2).TransposeInto(t.Context(), turned, m); err != nil || !slices.Equal(turned.Data, m.Transposed().Data) {
			t.Errorf("%v: the transpose is wrong, or the error is %v", shape, err)
		}
		if !slices.Equal(ColumnSquares(m), SquaredLengths(turned)) {
			t.Errorf("%v: the columns' squares are wrong", shape)
		}
	}
}
