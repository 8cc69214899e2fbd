package tsne

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// blobs puts row i in blob i % count.
func blobs(rows, cols, count int) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	points := matrix.New(rows, cols)
	for i := range rows {
		for j := range cols {
			points.Row(i)[j] = float32(random.NormFloat64())
		}
		points.Row(i)[i%count] += 12
	}
	return points
}

func mustMap(t testing.TB, points matrix.Dense, threads int) []Point {
	t.Helper()
	places, err := Map(t.Context(), points, Options{Neighbours: 15, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return places
}

func TestMapSeparatesBlobsAtAnyScale(t *testing.T) {
	const rows, count = 300, 6
	for _, scale := range []float32{1e-20, 1, 1e30} {
		points := blobs(rows, 20, count)
		for i := range points.Data {
			points.Data[i] *= scale
		}
		flat, classes := matrix.New(rows, 2), make([]int, rows)
		for i, p := range mustMap(t, points, 2) {
			flat.Row(i)[0], flat.Row(i)[1], classes[i] = p.X, p.Y, i%count
		}
		if silhouette, err := cluster.MeanSilhouette(t.Context(), flat, classes, count, 1); err != nil || !(silhouette > 0.8) {
			t.Errorf("at a scale of %g, the blobs' silhouette in the map is %.2f", scale, silhouette)
		}
	}
}

func TestFurtherPointsLandInTheirOwnBlob(t *testing.T) {
	const anchors, rows, count = 120, 600, 6
	points := blobs(rows, 20, count)
	places := mustMap(t, points.Slice(0, anchors), 1)
	placed, err := placeAmong(t.Context(), points.Slice(anchors, rows), points.Slice(0, anchors), places, 2)
	if err != nil {
		t.Fatal(err)
	}
	distinct := map[Point]bool{}
	for i, p := range placed {
		distance := func(q Point) float64 { return math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)) }
		nearest := slices.MinFunc(places, func(a, b Point) int { return cmp.Compare(distance(a), distance(b)) })
		if distinct[p] = true; slices.Index(places, nearest)%count != i%count {
			t.Errorf("point %d lies beside another blob", i)
		}
	}
	if len(distinct) != len(placed) {
		t.Errorf("%d points have only %d places", len(placed), len(distinct))
	}
}

func TestMapIsTheSameAtAnyThreadCount(t *testing.T) {
	points := blobs(400, 5, 3)
	if !slices.Equal(mustMap(t, points, 1), mustMap(t, points, 3)) {
		t.Error("the maps differ")
	}
}

func TestMapOfDegenerateInputIsFinite(t *testing.T) {
	twoValues := matrix.New(200, 1)
	for i := range twoValues.Data {
		twoValues.Data[i] = float32(i % 2)
	}
	for name, points := range map[string]matrix.Dense{
		"one row": blobs(1, 3, 1), "two rows": blobs(2, 3, 2), "equal rows": matrix.New(100, 12), "two values": twoValues,
	} {
		places := mustMap(t, points, 1)
		lost := func(p Point) bool { return !(math.Hypot(float64(p.X), float64(p.Y)) < 1e4) }
		if len(places) != points.Rows || slices.ContainsFunc(places, lost) {
			t.Errorf("%s: got %v", name, places)
		}
	}
}

func TestMapStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Map(ctx, blobs(50, 3, 2), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGaussianHasThePerplexity(t *testing.T) {
	squares := make([]float64, 90)
	for j := range squares {
		squares[j] = 100 + math.Sqrt(float64(j))
	}
	var entropy float64
	for _, p := range gaussian(squares, 30) {
		entropy -= p * math.Log(p)
	}
	if got := math.Exp(entropy); math.Abs(got-30) > 0.1 {
		t.Errorf("the perplexity is %.2f", got)
	}
}

func TestGradientIsCloseToTheExactOne(t *testing.T) {
	const rows = 1000
	links, err := affinities(t.Context(), normalised(blobs(rows, 5, 4)), 15, 1)
	if err != nil {
		t.Fatal(err)
	}
	random, places := rand.New(rand.NewPCG(3, 4)), make([]Point, rows)
	for i := range places {
		places[i] = Point{float32(30*float64(i%2) + 6*random.NormFloat64()), float32(30*float64(i%4/2) + 6*random.NormFloat64())}
	}
	kernelOf := func(a, b Point) float64 { return 1 / (1 + math.Pow(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)), 2)) }
	total := -float64(rows)
	for _, a := range places {
		for _, b := range places {
			total += kernelOf(a, b)
		}
	}
	var size, miss float64
	for i, got := range newField(places, links, kernel.NewPool(1)).gradient(1) {
		p := make([]float64, rows)
		for _, l := range links[i] {
			p[l.to] = float64(l.weight)
		}
		var x, y float64
		for j, other := range places {
			w := kernelOf(places[i], other)
			x += (p[j] - w/total) * w * float64(places[i].X-other.X)
			y += (p[j] - w/total) * w * float64(places[i].Y-other.Y)
		}
		size += math.Hypot(x, y)
		miss += math.Hypot(x-float64(got.X), y-float64(got.Y))
	}
	if miss > 0.03*size {
		t.Errorf("the gradient is off by %.1f%%", 100*miss/size)
	}
}

func BenchmarkMap(b *testing.B) {
	points := blobs(10000, 64, 10)
	for b.Loop() {
		mustMap(b, points, 2)
	}
}
