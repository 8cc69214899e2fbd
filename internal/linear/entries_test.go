package linear

import (
	"math"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

func TestSparseOperationsMatchDenseOnes(t *testing.T) {
	random := NewRandom(1)
	for _, shape := range [][2]int{{1, 1}, {1100, 7}, {40, 5000}} {
		dense, b := matrix.New(shape[0], shape[1]), matrix.New(shape[1], 5)
		for i := range dense.Data {
			dense.Data[i] = float32(max(random.IntN(12)-8, 0))
		}
		for i := range b.Data {
			b.Data[i] = float32(random.IntN(9))
		}
		rows := random.Perm(dense.Rows)
		want := matrix.Take(dense, rows)
		for _, team := range []Team{NewTeam(1), NewTeam(3)} {
			sparse, err := team.Compress(t.Context(), dense, rows, 0)
			if err != nil || !slices.Equal(matrix.Collect(sparse).Data, want.Data) {
				t.Fatalf("%v: the compressed rows differ, with the error %v", shape, err)
			}
			if turned, err := team.Transpose(t.Context(), sparse); err != nil || !slices.Equal(matrix.Collect(turned).Data, want.Transposed().Data) {
				t.Errorf("%v: the transpose differs, with the error %v", shape, err)
			}
			// Small whole numbers sum exactly in any order.
			times := team.SparseProducts(t.Context(), sparse)
			for call := range 2 {
				if product, err := times(b); err != nil || !slices.Equal(product.Data, team[0].AB(want, b).Data) {
					t.Errorf("%v: product %d differs, with the error %v", shape, call, err)
				}
			}
		}
	}
}

func TestATallyMeetsEachColumnsEntriesInOrder(t *testing.T) {
	random := NewRandom(1)
	for _, shape := range [][2]int{{1, 1}, {2500, 200}, {30, 300_000}} {
		dense := matrix.New(shape[0], shape[1])
		for i := range dense.Data {
			dense.Data[i] = float32(max(random.IntN(12)-8, 0))
		}
		// The result of mix depends on the order, and on the row's place.
		mix := func(hash uint32, i int, x float32) uint32 { return 31*hash + uint32(i) + uint32(x) }
		rows, want := random.Perm(dense.Rows), make([]uint32, dense.Cols)
		for i, row := range rows {
			for j, x := range dense.Row(row) {
				if x != 0 {
					want[j] = mix(want[j], i, 2*x)
				}
			}
		}
		for _, team := range []Team{NewTeam(1), NewTeam(3)} {
			got := make([]uint32, dense.Cols)
			err := team.Tally(t.Context(), dense, rows, func(_ int, row *matrix.Entries) { Scale(row.Values, 2) },
				func(i int, columns []int32, values []float32) {
					for p, j := range columns {
						got[j] = mix(got[j], i, values[p])
					}
				})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%v on %d threads: the tallies differ, with the error %v", shape, len(team), err)
			}
		}
	}
}

func TestOrthonormalisingSurvivesNearlyEqualRows(t *testing.T) {
	random, rows := NewRandom(1), matrix.New(30, 3000)
	for j := range rows.Cols {
		shared := random.NormFloat64()
		for i := range rows.Rows {
			rows.Row(i)[j] = float32(shared + 1e-4*random.NormFloat64())
		}
	}
	orthonormalise(rows)
	for i := range rows.Rows {
		if length := Length(rows.Row(i)); math.Abs(length-1) > 1e-5 {
			t.Fatalf("row %d has a length of %v", i, length)
		}
		for earlier := range i {
			if dot := Dot(rows.Row(i), rows.Row(earlier)); math.Abs(dot) > 1e-5 {
				t.Fatalf("rows %d and %d have a product of %v", earlier, i, dot)
			}
		}
	}
}
