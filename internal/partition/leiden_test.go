package partition

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

func linked(t testing.TB, points matrix.Dense, links int) graph.Graph {
	t.Helper()
	return graph.New(must(graph.Others(t.Context(), points, links, 1))(t), graph.Fading)
}

func inGonum(g graph.Graph) *simple.WeightedUndirectedGraph {
	theirs := simple.NewWeightedUndirectedGraph(0, 0)
	for i, links := range newNetwork(g).links {
		for _, link := range links {
			theirs.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(i), T: simple.Node(link.To), W: float64(link.Weight)})
		}
	}
	return theirs
}

func TestCommunitiesAreConnectedAndAsGoodAsGonums(t *testing.T) {
	points, _ := blobs(0.4, 120, 80, 50)
	g := linked(t, points, 8)
	theirs, fewer := inGonum(g), 0
	for _, resolution := range []float64{0.3, 1, 3} {
		found := must(NewCommunitySearch(g, 1).At(t.Context(), resolution))(t)
		members, inner := make([][]gonum.Node, found.Count), simple.NewUndirectedGraph()
		for i, c := range found.Of {
			members[c] = append(members[c], simple.Node(i))
			for _, link := range g[i] {
				if found.Of[link.To] == c {
					inner.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(link.To)})
				}
			}
		}
		got := community.Q(theirs, members, resolution)
		want := community.Q(theirs, community.Leiden(theirs, resolution, linear.NewRandom(1)).Communities(), resolution)
		if parts := len(topo.ConnectedComponents(inner)); got < want-0.01 || parts != found.Count || found.Count <= fewer {
			t.Errorf("at %v, %d communities in %d parts have a modularity of %v, and Gonum's %v", resolution, found.Count, parts, got, want)
		}
		fewer = found.Count
	}
}

func TestASearchGivesExactlyKWhateverWasAskedBefore(t *testing.T) {
	for _, noise := range []float64{0.02, 0.4} {
		points, _ := blobs(noise, 40, 30, 20, 10)
		g := linked(t, points, 5)
		search := NewCommunitySearch(g, 1)
		for k := 1; k <= points.Rows; k += 1 + k/10 {
			found := must(search.Exactly(t.Context(), k))(t)
			if found.Count != k || slices.Max(found.Of) != k-1 || !reflect.DeepEqual(found, must(NewCommunitySearch(g, 1).Exactly(t.Context(), k))(t)) {
				t.Fatalf("asked for %d, and got %v, or other communities than a new search", k, found)
			}
		}
	}
}

func TestLeidenKeepsGroupsThatAreSmallerThanItsLists(t *testing.T) {
	points, classes := blobs(0.03, 285, 10, 5)
	rule := must(Leiden.Partition(t.Context(), points, Goal{K: 3}, Options{}))(t)
	if got := must(Place(t.Context(), rule, points, 1))(t).Clusters; !sameGroups(got, classes) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkCommunities(b *testing.B) {
	for _, nodes := range []int{5000, 100_000} {
		points, _ := blobs(0.3, slices.Repeat([]int{nodes / 10}, 10)...)
		g := linked(b, points, 20)
		b.Run(fmt.Sprint(nodes, " nodes at a resolution"), func(b *testing.B) {
			for b.Loop() {
				must(NewCommunitySearch(g, 1).At(b.Context(), 1))(b)
			}
		})
		b.Run(fmt.Sprint(nodes, " nodes into 7"), func(b *testing.B) {
			for b.Loop() {
				must(NewCommunitySearch(g, 1).Exactly(b.Context(), 7))(b)
			}
		})
	}
}
