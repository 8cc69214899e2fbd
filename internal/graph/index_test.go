package graph

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

func normal(rows, cols int, seed uint64) matrix.Dense {
	random, points := rand.New(rand.NewPCG(seed, 0)), matrix.New(rows, cols)
	for i := range points.Data {
		points.Data[i] = float32(random.NormFloat64())
	}
	return points
}

// withCells returns an index that has been divided whatever its size.
func withCells(t *testing.T, candidates matrix.Dense, count, threads int) *Index {
	t.Helper()
	x, err := NewIndex(t.Context(), Euclidean, candidates, count, threads)
	if err == nil {
		err = x.divide(t.Context(), candidates)
	}
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func mustSearch(t *testing.T, x *Index, queries matrix.Dense) [][]int {
	t.Helper()
	found, err := x.Search(t.Context(), queries)
	if err != nil {
		t.Fatal(err)
	}
	return found.Rows
}

func recallOf(t *testing.T, x *Index, queries, candidates matrix.Dense) float64 {
	t.Helper()
	truth, err := x.metric.searchAll(t.Context(), linear.NewTeam(2), x.metric.queries(queries), x.metric.candidates(candidates), x.count)
	if err != nil {
		t.Fatal(err)
	}
	hits := 0
	for i, found := range mustSearch(t, x, queries) {
		if distinct := slices.Compact(slices.Sorted(slices.Values(found))); len(distinct) != x.count {
			t.Fatalf("query %d has the neighbours %v, want %d different ones", i, found, x.count)
		}
		for _, j := range found {
			if slices.Contains(truth.Rows[i], j) {
				hits++
			}
		}
	}
	return float64(hits) / float64(queries.Rows*x.count)
}

func TestALargeIndexOpensFewCellsAndKeepsItsRecall(t *testing.T) {
	candidates := normal(exactRows+1, 5, 1)
	for _, metric := range []Metric{Euclidean, InnerProduct} {
		x, err := NewIndex(t.Context(), metric, candidates, 10, 2)
		if err != nil {
			t.Fatal(err)
		}
		if recall := recallOf(t, x, normal(500, 5, 2), candidates); recall < 0.95 || x.Share() > 0.1 {
			t.Errorf("metric %d: the recall is %.3f, from %.3f of the cells", metric, recall, x.Share())
		}
	}
}

func TestDataWithoutStructureIsSearchedExactly(t *testing.T) {
	candidates := normal(2000, 100, 1)
	x := withCells(t, candidates, 10, 2)
	if recall := recallOf(t, x, normal(100, 100, 2), candidates); recall != 1 || x.Share() != 1 {
		t.Errorf("the recall is %.3f, from %.3f of the cells", recall, x.Share())
	}
}

func TestAQueryDependsNeitherOnOthersNorOnThreads(t *testing.T) {
	candidates, queries := normal(3000, 4, 1), normal(searchedRows+100, 4, 2)
	together := mustSearch(t, withCells(t, candidates, 5, 1), queries)
	x := withCells(t, candidates, 5, 3)
	if x.Share() == 1 || !slices.EqualFunc(together, mustSearch(t, x, queries), slices.Equal) {
		t.Fatalf("the threads changed the result, from %.3f of the cells", x.Share())
	}
	for i := range 50 {
		if alone := mustSearch(t, x, queries.Slice(i, i+1))[0]; !slices.Equal(alone, together[i]) {
			t.Fatalf("query %d finds %v alone and %v among others", i, alone, together[i])
		}
	}
}

func TestAQueryWhoseCellsAreTooSmallLooksEverywhere(t *testing.T) {
	candidates := normal(3000, 2, 1)
	x := withCells(t, candidates, 200, 2)
	x.probes = 1
	if recall := recallOf(t, x, normal(50, 2, 2), candidates); recall < 0.999 {
		t.Errorf("the recall is %.3f", recall)
	}
}

func TestAnIndexOfDuplicates(t *testing.T) {
	for _, distinct := range []int{1, 3} {
		points := matrix.New(2000, distinct)
		for i := range points.Rows {
			points.Row(i)[i%distinct] = 1
		}
		for i, found := range mustSearch(t, withCells(t, points, 4, 2), points.Slice(0, 9)) {
			if len(found) != 4 || slices.ContainsFunc(found, func(j int) bool { return j%distinct != i%distinct }) {
				t.Errorf("of %d distinct points, %d finds %v", distinct, i, found)
			}
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	points := normal(100_000, 64, 1)
	for b.Loop() {
		if _, err := Euclidean.Search(b.Context(), points, points.Slice(0, 5000), 10, 2); err != nil {
			b.Fatal(err)
		}
	}
}
