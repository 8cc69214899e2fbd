package partition

import (
	"math"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// cigars are two long clouds side by side, which k-means would cut across. The first column runs along them.
func cigars(t *testing.T, apart float64) (d Discriminant, points matrix.Dense, classes []int) {
	t.Helper()
	points, classes = matrix.New(600, 2), make([]int, 600)
	random := linear.NewRandom(1)
	for i := range classes {
		classes[i] = i % 2
		copy(points.Row(i), []float32{float32(6 * random.NormFloat64()), float32(apart*float64(classes[i]) + random.NormFloat64())})
	}
	return must(NewDiscriminant(t.Context(), linear.NewMultiplier(1), []matrix.Dense{points}, 1))(t), points, classes
}

func agreement(a, b []int) float64 { return cluster.AdjustedRand(cluster.Overlaps(a, b)) }

func TestWhatClustersExplainIsWilkssLambda(t *testing.T) {
	// Both columns have a variance of 1, and the clusters take all of the first's. The ridge adds 0.2.
	points, m := matrix.New(40, 2), linear.NewMultiplier(1)
	byFirst, byNeither := make([]int, 40), make([]int, 40)
	for i := range byFirst {
		byFirst[i], byNeither[i] = i%2, i/20
		copy(points.Row(i), []float32{float32(i%2*2 - 1), float32(i/2%2*2 - 1)})
	}
	d := must(NewDiscriminant(t.Context(), m, []matrix.Dense{points}, 1))(t)
	if got, want := must(d.Explained(m, byFirst))(t), -math.Log(0.2/1.2)/2; math.Abs(got-want) > 1e-4 {
		t.Errorf("got %v nats, want %v", got, want)
	}
	if got := must(d.Explained(m, byNeither))(t); math.Abs(got) > 1e-4 {
		t.Errorf("unrelated clusters explain %v nats", got)
	}
}

func TestPartsAreJoinedAlongTheirClouds(t *testing.T) {
	d, points, classes := cigars(t, 9)
	parts := make([]int, len(classes))
	for i, class := range classes {
		parts[i] = 3*class + min(max(int(points.Row(i)[0]+9)/6, 0), 2)
	}
	if got := must(d.Join(t.Context(), linear.NewMultiplier(1), parts, []int{2, 5, 6}))(t); agreement(got[0], classes) < 1 || slices.Max(got[1]) != 4 || agreement(got[2], parts) < 1 {
		t.Errorf("the joined parts are %v", got)
	}
}

func TestARoughBorderSettlesInTheGap(t *testing.T) {
	d, points, classes := cigars(t, 12)
	rough := slices.Clone(classes)
	clear(rough[:40])
	g, m := must(graph.OfPoints(t.Context(), points, 10, 1))(t), linear.NewMultiplier(1)
	if got := must(d.Settle(m, g, rough))(t); !slices.Equal(got, classes) {
		t.Errorf("the settled clusters are %v", got)
	}
	// Without a link to its class, a point stays where it is.
	if got := must(d.Settle(m, g.Within(rough), rough))(t); !slices.Equal(got, rough) {
		t.Errorf("with no links between them, the clusters became %v", got)
	}
	if got := must(d.Relax(m, rough))(t); agreement(got, classes) < 1 {
		t.Errorf("the relaxed clusters are %v", got)
	}
}
