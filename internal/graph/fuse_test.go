package graph

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

func randomViews(points int) []matrix.Dense {
	random, views := linear.NewRandom(1), []matrix.Dense{matrix.New(points, 3), matrix.New(points, 5), matrix.New(points, 4)}
	for _, view := range views {
		for i := range view.Data {
			view.Data[i] = float32(random.NormFloat64())
		}
	}
	return views
}

// denseKernels returns the paper's W and S of one view.
func denseKernels(f Fusion, points matrix.Dense) (w, s *mat.Dense) {
	n := points.Rows
	distances, reach, furthest := mat.NewDense(n, n, nil), make([]float64, n), make([]float64, n)
	distances.Apply(func(i, j int, _ float64) float64 {
		return math.Sqrt(cluster.SquaredDistance(points.Row(i), points.Row(j)))
	}, distances)
	for i := range n {
		sorted := slices.Sorted(slices.Values(distances.RawRowView(i)))
		reach[i], furthest[i] = floats.Sum(sorted[:f.Neighbours+1])/float64(f.Neighbours), sorted[f.Neighbours]
	}
	w, s = &mat.Dense{}, &mat.Dense{}
	w.Apply(func(i, j int, d float64) float64 {
		z := 3 * d / (f.Width * (reach[i] + reach[j] + d))
		return math.Exp(-z * z / 2)
	}, distances)
	s.Apply(func(i, j int, x float64) float64 {
		if distances.At(i, j) > furthest[i] {
			return 0
		}
		return x
	}, w)
	for i := range n {
		floats.Scale(1/floats.Sum(s.RawRowView(i)), s.RawRowView(i))
	}
	return w, s
}

func halve(p *mat.Dense) {
	for i := range p.RawMatrix().Rows {
		row := p.RawRowView(i)
		floats.Scale(0.5/(floats.Sum(row)-row[i]), row)
		row[i] = 0.5
	}
}

func TestFusionWithEveryLinkIsTheDenseIteration(t *testing.T) {
	const n = 40
	f, views := Fusion{Neighbours: 6, Links: n, Width: 0.5, Iterations: 4, Threads: 2, Done: func(int) {}}, randomViews(n)
	var full, local [3]*mat.Dense
	for v, view := range views {
		full[v], local[v] = denseKernels(f, view)
		halve(full[v])
	}
	for range f.Iterations {
		previous := full
		for v := range views {
			var others mat.Dense
			others.Add(previous[(v+1)%3], previous[(v+2)%3])
			full[v] = &mat.Dense{}
			full[v].Product(local[v], &others, local[v].T())
			halve(full[v])
		}
	}
	fused, err := f.Fuse(t.Context(), views)
	if err != nil {
		t.Fatal(err)
	}
	for i, links := range fused {
		if len(links) != n-1 {
			t.Fatalf("point %d has %d links", i, len(links))
		}
		for _, link := range links {
			var want float64
			for _, p := range full {
				want += p.At(i, int(link.To)) + p.At(int(link.To), i)
			}
			if math.Abs(float64(link.Weight)-want) > 1e-4*want {
				t.Fatalf("the link from %d to %d weighs %v, want %v", i, link.To, link.Weight, want)
			}
		}
	}
}

func TestAFusedGraphHasBoundedLinks(t *testing.T) {
	const n = 500
	f := Fusion{Neighbours: 5, Links: 12, Width: 0.5, Iterations: 3, Threads: 1, Done: func(int) {}}
	fused, err := f.Fuse(t.Context(), randomViews(n))
	if links := len(slices.Concat(fused...)); err != nil || links < n*(f.Links-1) || links > 2*n*f.Links {
		t.Errorf("got %d links, and the error %v", links, err)
	}
}

func TestHeaviestKeepsTheHeaviestAmongTies(t *testing.T) {
	random := linear.NewRandom(1)
	for size := 1; size < 60; size++ {
		links, weights := make([]Link, size), make([]float32, size)
		for i := range links {
			weights[i] = float32(random.IntN(12))
			links[i].Weight = weights[i]
		}
		count := 1 + random.IntN(size)
		var got []float32
		for _, link := range heaviest(links, count) {
			got = append(got, link.Weight)
		}
		slices.Sort(got)
		if slices.Sort(weights); !slices.Equal(got, weights[size-count:]) {
			t.Fatalf("the %d heaviest of %v are %v", count, weights, got)
		}
	}
}
