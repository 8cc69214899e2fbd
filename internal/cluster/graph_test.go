package cluster

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

// rings returns far-apart circles of evenly spaced points.
func rings(count, size int) matrix.Dense {
	points := matrix.New(count*size, 2)
	for i := range points.Rows {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(size))
		copy(points.Row(i), []float32{float32(cos) + float32(3*(i/size)), float32(sin)})
	}
	return points
}

// A cycle of n has the eigenvalues cos(2πj/n), so all of these are repeated.
func TestSpectrumOfSeparateCycles(t *testing.T) {
	const count = 3
	for _, size := range []int{5, 60} {
		graph, err := NewGraph(t.Context(), rings(count, size), 2, 2)
		if err != nil {
			t.Fatal(err)
		}
		values, vectors, err := graph.Spectrum(t.Context(), 3*count, rand.New(rand.NewPCG(1, 2)), 2)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range values {
			if want := math.Cos(2 * math.Pi * float64(min(i/count, 1)) / float64(size)); math.Abs(got-want) > 1e-4 {
				t.Errorf("with rings of %d, eigenvalue %d is %v, want %v", size, i, got, want)
			}
		}
		coordinates := Coordinates(vectors, count)
		for i := range coordinates.Rows {
			if d := SquaredDistance(coordinates.Row(i), coordinates.Row(i/size*size)); d > 1e-3 {
				t.Fatalf("with rings of %d, point %d is at a squared distance of %v from its ring's first", size, i, d)
			}
		}
	}
}

func TestOthersAreNearestByDistanceAndNeverThePointItself(t *testing.T) {
	got, err := Others(t.Context(), matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1, 1, 1, 9, 3}}, 1, 1)
	if want := []int{1, 0, 0, 4, 0}; err != nil || !slices.Equal(slices.Concat(got...), want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestSilhouetteByHand(t *testing.T) {
	points := matrix.Dense{Rows: 3, Cols: 1, Data: []float32{0, 1, 5}}
	// The third point is alone, and cluster 1 is empty.
	if got, want := Silhouette(points, []int{0, 0, 2}, 3), (4.0/5+3.0/4)/3; math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Silhouette(points, []int{0, 0, 0}, 2); got != 0 {
		t.Errorf("one cluster has a silhouette of %v", got)
	}
}
