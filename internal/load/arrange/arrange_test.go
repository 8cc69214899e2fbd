package arrange

import (
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

func TestTransposeInPlace(t *testing.T) {
	for rows := 1; rows <= 12; rows++ {
		for cols := 1; cols <= 12; cols++ {
			m := matrix.New(rows, cols)
			for at := range m.Data {
				m.Data[at] = float32(at) + 0.5
			}
			got := TransposeDense(m)
			for at, x := range got.Data {
				if want := float32(at%rows*cols+at/rows) + 0.5; x != want || got.Rows != cols {
					t.Fatalf("%d×%d: element %d is %g, want %g", rows, cols, at, x, want)
				}
			}
		}
	}
}

func TestPickingSparseEqualsPickingDense(t *testing.T) {
	sparse := matrix.Sparse{Rows: 3, Cols: 3, Starts: []int{0, 2, 2, 3}, Columns: []int32{0, 2, 1}, Values: []float32{1, 3, 5}}
	want := []float32{0, 5, 0, 0, 0, 0, 3, 0, 3}
	for _, m := range []matrix.Source{sparse, matrix.Collect(sparse)} {
		picked := PickColumns(PickRows(m, []int{2, Absent, 0}), []int{2, 1, 2})
		_, was := m.(matrix.Sparse)
		_, is := picked.(matrix.Sparse)
		if got := matrix.Collect(picked).Data; !slices.Equal(got, want) || is != was {
			t.Errorf("a %T gives a %T of %v, want %v", m, picked, got, want)
		}
	}
}
