package partition

import (
	"math"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

func TestOnlyMutualLinksJoinTheHalvesOfALine(t *testing.T) {
	const count, links = 4000, 20
	points, halves := matrix.New(count, 1), make([]int, count)
	for i := range count {
		points.Data[i], halves[i] = float32(i-count/2), 2*i/count
	}
	nearest, m := must(graph.Others(t.Context(), points, links, 1))(t).Rows, linear.NewMultiplier(1)
	if _, distinctness := NewBorders(m, points, nearest, halves).Weakest(); distinctness >= 1 {
		t.Errorf("the halves of a long line have a distinctness of %v", distinctness)
	}
	for i := count / 2; i < count; i++ {
		nearest[i] = slices.DeleteFunc(nearest[i], func(j int) bool { return halves[j] == 0 })
	}
	if _, distinctness := NewBorders(m, points, nearest, halves).Weakest(); !math.IsInf(distinctness, 1) {
		t.Errorf("halves whose links are not returned have a distinctness of %v", distinctness)
	}
}

func TestStraysThatVouchForEachOtherReturn(t *testing.T) {
	// Points 0 to 9 are one group. Of them, 0, 1 and 2 start with the far point 10, and only 2 is not near both others.
	nearest := [][]int{{1, 2, 3, 4, 5}, {0, 2, 3, 4, 5}, {0, 3, 4, 5, 6}}
	for i := 3; i < 10; i++ {
		nearest = append(nearest, slices.DeleteFunc([]int{3, 4, 5, 6, 7, 8, 9}, func(j int) bool { return j == i }))
	}
	got := returnStrays(append(nearest, nil), []int{1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1})
	if !slices.Equal(got, []int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestUnlinkedPartsJoinByDistance(t *testing.T) {
	const size = 40
	points, random := matrix.New(3*size, 2), linear.NewRandom(1)
	classes, pairs := make([]int, points.Rows), make([]int, points.Rows)
	for i := range points.Rows {
		classes[i], pairs[i] = i/size, i/(2*size)
		points.Row(i)[0], points.Row(i)[1] = []float32{0, 20, 100}[classes[i]]+float32(random.NormFloat64()), float32(random.NormFloat64())
	}
	search := NewCommunitySearch(must(graph.OfPoints(t.Context(), points, 10, 1))(t), 1).Among(points)
	if got := must(search.Exactly(t.Context(), 2))(t).Of; !slices.Equal(got, pairs) {
		t.Errorf("the two communities are %v", got)
	}
}

func TestHowClustersLieAmongIslands(t *testing.T) {
	// The last island is too small to be crossed.
	islands := []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2}
	for name, c := range map[string]struct {
		clusters       []int
		hides, crosses bool
	}{
		"the islands":                   {islands, false, false},
		"one is divided":                {[]int{0, 0, 3, 3, 3, 1, 1, 1, 1, 1, 2}, false, false},
		"two are joined":                {[]int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, true, false},
		"a part joins the small one":    {[]int{0, 0, 0, 2, 2, 1, 1, 1, 1, 1, 2}, false, false},
		"a part joins a large one":      {[]int{0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2}, false, true},
		"a cut goes through both alike": {[]int{0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 2}, true, true},
	} {
		if hides, crosses := Hides(c.clusters, islands), Crosses(c.clusters, islands); hides != c.hides || crosses != c.crosses {
			t.Errorf("%s: hides is %t, and crosses is %t", name, hides, crosses)
		}
	}
}
