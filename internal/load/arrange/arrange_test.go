package arrange

import (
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
