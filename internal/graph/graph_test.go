package graph

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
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
		g, err := OfPoints(t.Context(), rings(count, size), 2, 2)
		if err != nil {
			t.Fatal(err)
		}
		spectrum, err := g.Spectrum(t.Context(), 3*count, rand.New(rand.NewPCG(1, 2)), 2)
		if err := cmp.Or(err, spectrum.Err()); err != nil {
			t.Fatal(err)
		}
		for i, got := range spectrum.Values {
			if want := math.Cos(2 * math.Pi * float64(min(i/count, 1)) / float64(size)); math.Abs(got-want) > 1e-4 {
				t.Errorf("with rings of %d, eigenvalue %d is %v, want %v", size, i, got, want)
			}
		}
		coordinates := spectrum.Coordinates(count)
		for i := range coordinates.Rows {
			if d := cluster.SquaredDistance(coordinates.Row(i), coordinates.Row(i/size*size)); d > 1e-3 {
				t.Fatalf("with rings of %d, point %d is at a squared distance of %v from its ring's first", size, i, d)
			}
		}
	}
}

func TestOthersAreNearestByDistanceAndNeverThePointItself(t *testing.T) {
	got, err := Others(t.Context(), matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1, 1, 1, 9, 3}}, 1, 1)
	if want := []int{1, 0, 0, 4, 0}; err != nil || !slices.Equal(slices.Concat(got.Rows...), want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestNeighboursMatchAFullSort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// Small integers make exact products, with many ties.
	points := matrix.New(scannedRows+9, 3)
	for i := range points.Data {
		points.Data[i] = float32(random.IntN(9) - 4)
	}
	for _, count := range []int{3, points.Rows + 1} {
		got, err := InnerProduct.Search(t.Context(), points, points, count, 2)
		if err != nil {
			t.Fatal(err)
		}
		for i := range points.Rows {
			rows, products := make([]int, points.Rows), make([]float32, points.Rows)
			for j := range rows {
				rows[j] = j
				for c, x := range points.Row(i) {
					products[j] += x * points.Row(j)[c]
				}
			}
			sort.SliceStable(rows, func(a, b int) bool { return products[rows[a]] > products[rows[b]] })
			if want := rows[:min(count, len(rows))]; !slices.Equal(got.Rows[i], want) {
				t.Fatalf("row %d has neighbours %v, want %v", i, got.Rows[i], want)
			}
		}
	}
}

func TestSearchesGiveDistances(t *testing.T) {
	candidates, queries := normal(3000, 4, 1), normal(40, 4, 2)
	exact, err := NewIndex(t.Context(), Euclidean, candidates, 5, 1)
	products, errProducts := NewIndex(t.Context(), InnerProduct, candidates, 5, 1)
	if err := cmp.Or(err, errProducts); err != nil {
		t.Fatal(err)
	}
	for _, x := range []*Index{exact, products, withCells(t, candidates, 5, 2)} {
		found, err := x.Search(t.Context(), queries)
		if err != nil {
			t.Fatal(err)
		}
		for i, rows := range found.Rows {
			for place, j := range rows {
				want := math.Sqrt(cluster.SquaredDistance(queries.Row(i), candidates.Row(j)))
				if x == products {
					want = -linear.Dot(queries.Row(i), candidates.Row(j))
				}
				if got := found.Distances[i][place]; math.Abs(float64(got)-want) > 1e-4 {
					t.Fatalf("query %d is at %v from candidate %d, want %v", i, got, j, want)
				}
			}
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := exact.Search(cancelled, queries); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}

func TestEigenvectorsThatHaveNotConvergedSaySo(t *testing.T) {
	g, err := OfPoints(t.Context(), normal(500, 5, 1), 10, 1)
	if err != nil {
		t.Fatal(err)
	}
	for rounds, converges := range map[int]bool{0: false, maxFilterRounds: true} {
		spectrum, err := g.normalised().solve(t.Context(), linear.NewTeam(1), 8, rounds, linear.NewRandom(1))
		if err != nil || (spectrum.Err() == nil) != converges {
			t.Errorf("after up to %d rounds the residual is %v, with the error %v", rounds, spectrum.Residual, err)
		}
	}
}

// A path whose links weigh 1 and 3 is bipartite, and its first eigenvector is the root of the degrees.
func TestSpectrumFollowsTheWeights(t *testing.T) {
	g := make(Graph, 3)
	g.Link(0, 1, 1)
	g.Link(1, 2, 3)
	spectrum, err := g.Spectrum(t.Context(), 1, linear.NewRandom(1), 1)
	if first := spectrum.Vectors.Data; err != nil || math.Abs(float64(first[2]/first[0])-math.Sqrt(3)) > 1e-5 {
		t.Errorf("got %v and %v", first, err)
	}
}

func TestFadingWeightsStartAtOneAndSumToTheLogOfTheirNumber(t *testing.T) {
	for _, unit := range []float32{1e-6, 1, 1e6} {
		weights := make([]float32, 8)
		distances := []float32{1, 2, 2, 3, 4, 5, 6, 90}
		linear.Scale(distances, float64(unit))
		Fading(weights, distances)
		if sum := linear.Dot(weights, slices.Repeat([]float32{1}, 8)); weights[0] != 1 || weights[7] > 1e-6 || math.Abs(sum-3) > 0.01 {
			t.Errorf("in units of %v, the weights are %v", unit, weights)
		}
	}
}

func TestASmallClusterIsNotBlamedForItsSpareLinks(t *testing.T) {
	nearest := [][]int{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {4, 5, 0}, {3, 5, 0}, {3, 4, 0}}
	if got := CohesionByCluster(nearest, []int{0, 0, 0, 1, 1, 1}, 2).Modularities(); !slices.Equal(got, []float64{0.25, 0.25}) {
		t.Errorf("two groups without links between them have the modularities %v", got)
	}
	if got := CohesionByCluster(nearest, []int{0, 1, 0, 1, 0, 1}, 2).Modularities(); got[0] >= 0 || got[1] >= 0 {
		t.Errorf("clusters across the groups have the modularities %v", got)
	}
}

func TestAGraphsCohesionCountsWeights(t *testing.T) {
	g, halves := make(Graph, 4), []int{0, 0, 1, 1}
	g.Link(0, 1, 3)
	g.Link(2, 3, 3)
	g.Link(1, 2, 2)
	if got := g.Cohesion(halves).Total(); got != (Cohesion{16, 12, 8}) || got.Kappa() != 0.5 || got.Modularity() != 0.25 {
		t.Errorf("got %+v", got)
	}
	if got := g.Within(halves).Cohesion(halves).Total(); got != (Cohesion{12, 12, 6}) {
		t.Errorf("without the link between the halves, got %+v", got)
	}
}

func TestALinkAcrossABorderIsSharedLeast(t *testing.T) {
	g := Shared(Neighbours{Rows: [][]int{{1, 2}, {0, 2}, {0, 3}, {4, 5}, {3, 5}, {3, 4}}})
	within, across := g[0][0], g[3][0]
	if within != (Link{1, 1}) || across != (Link{2, 0.2}) {
		t.Errorf("the links are %v and %v", within, across)
	}
	var total float64
	for union, i := Union(g, New(Neighbours{Rows: [][]int{{1}, 5: nil}, Distances: make([][]float32, 6)}, Even)), 0; i < len(union); i++ {
		total += union.Degree(i)
	}
	if math.Abs(total-12) > 1e-5 {
		t.Errorf("two graphs of 6 nodes have a total weight of %v", total)
	}
}
