package cluster

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// blobs puts point i near the corner i mod k of a simplex.
func blobs(n, k int, noise, offset, size float64) matrix.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	points := matrix.New(n, k)
	for i := range n {
		for j := range k {
			points.Row(i)[j] = float32((offset + noise*random.NormFloat64()) * size)
		}
		points.Row(i)[i%k] += float32(size)
	}
	return points
}

func mustKMeans(t *testing.T, points matrix.Dense, k int, options KMeansOptions) matrix.Dense {
	t.Helper()
	centres, err := KMeans(t.Context(), points, k, options)
	if err != nil {
		t.Fatal(err)
	}
	return centres
}

func TestKMeansFindsBlobsAtAnyOffsetAndSize(t *testing.T) {
	const n, k = 500, 7
	for _, c := range []struct{ offset, size float64 }{{0, 1}, {1e5, 1}, {0, 1e30}, {0, 1e-30}} {
		points := blobs(n, k, 0.05, c.offset, c.size)
		clusters, _ := Assign(points, mustKMeans(t, points, k, KMeansOptions{Restarts: 3}))
		distinct := slices.Compact(slices.Sorted(slices.Values(clusters)))
		if len(distinct) != k || !slices.Equal(clusters[k:], clusters[:n-k]) {
			t.Errorf("%+v: the clusters are not the blobs: %v", c, clusters[:3*k])
		}
	}
}

func TestKMeansDependsOnTheSeedAndNotOnThreads(t *testing.T) {
	points := blobs(700, 9, 1, 0, 1)
	run := func(seed uint64, threads int) []float32 {
		return mustKMeans(t, points, 6, KMeansOptions{Restarts: 5, Seed: seed, Threads: threads}).Data
	}
	if !slices.Equal(run(1, 1), run(1, 3)) {
		t.Error("the number of threads changed the centres")
	}
	if slices.Equal(run(1, 1), run(2, 1)) {
		t.Error("the seed did not change the centres")
	}
}

func TestKMeansWithFewerDistinctPointsThanClusters(t *testing.T) {
	for _, distinct := range []int{1, 3} {
		points := blobs(12, distinct, 0, 0, 1)
		for _, k := range []int{5, 12} {
			centres := mustKMeans(t, points, k, KMeansOptions{})
			clusters, _ := Assign(points, centres)
			for i, c := range clusters {
				if d := SquaredDistance(points.Row(i), centres.Row(c)); !(d < 1e-10) {
					t.Errorf("%d points, k %d: point %d is %v from its centre", distinct, k, i, d)
				}
			}
		}
	}
}

func TestLloydReseedsAnEmptyCluster(t *testing.T) {
	c, err := newCloud(matrix.Dense{Rows: 4, Cols: 1, Data: []float32{0, 0, 0, 8}})
	if err != nil {
		t.Fatal(err)
	}
	s := search{c, linear.NewTeam(1)}
	if inertia := s.lloyd(t.Context(), matrix.Dense{Rows: 2, Cols: 1, Data: []float32{0, 100}}, maxIterations); inertia > 1e-5 {
		t.Errorf("the inertia is %v, want 0", inertia)
	}
}

func TestErrors(t *testing.T) {
	points := blobs(4, 2, 0, 0, 1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := KMeans(cancelled, points, 2, KMeansOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled k-means gave %v", err)
	}
	points.Data[3] = float32(math.Inf(1))
	for k, want := range map[int]string{5: "5 clusters of 4 samples", 2: "not finite"} {
		if _, err := KMeans(t.Context(), points, k, KMeansOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAssignConfidence(t *testing.T) {
	centres := matrix.Dense{Rows: 4, Cols: 1, Data: []float32{0, 5, 20, 20}}
	clusters, confidence := Assign(matrix.Dense{Rows: 4, Cols: 1, Data: []float32{0, 4, 2.5, 20}}, centres)
	if !slices.Equal(clusters, []int{0, 1, 0, 2}) || !slices.Equal(confidence, []float32{1, 0.75, 0, 0}) {
		t.Errorf("got clusters %v with confidence %v", clusters, confidence)
	}
}

// bestSum tries every pairing of the table's rows with the columns not in used.
func bestSum(table [][]int, used uint) int {
	if len(table) == 0 {
		return 0
	}
	best := bestSum(table[1:], used)
	for to, count := range table[0] {
		if used&(1<<to) == 0 {
			best = max(best, count+bestSum(table[1:], used|1<<to))
		}
	}
	return best
}

func TestMatchIsAsGoodAsTryingEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		rows, cols, n := 1+random.IntN(6), 1+random.IntN(6), random.IntN(80)
		table := make([][]int, rows)
		for i := range table {
			table[i] = make([]int, cols)
		}
		from, to := make([]int, n), make([]int, n)
		for i := range n {
			from[i], to[i] = random.IntN(rows), random.IntN(1+random.IntN(cols))
			table[from[i]][to[i]]++
		}
		partners := Match(Overlaps(from, to), rows, cols)
		sum, taken := 0, map[int]bool{}
		for row, col := range partners {
			if col >= 0 {
				sum += table[row][col]
				taken[col] = true
			}
		}
		if want := bestSum(table, 0); sum != want || len(taken) != min(rows, cols) {
			t.Fatalf("%v: partners %v sum to %d, want %d", table, partners, sum, want)
		}
	}
}

// Lloyd's algorithm passes over most points, and must end where it would without that.
func TestLloydMatchesThePlainAlgorithmOnAnyTeam(t *testing.T) {
	const k, iterations = 12, 15
	c, err := newCloud(normal(2*lloydRows+5, 3, 1))
	if err != nil {
		t.Fatal(err)
	}
	want := search{c, linear.NewTeam(1)}.seed(t.Context(), k, rand.New(rand.NewPCG(1, 2)))
	for range iterations {
		p := newPartition(c.points, k)
		clusters, _ := Assign(c.points, want)
		for i, cluster := range clusters {
			p.move(i, cluster)
		}
		p.moveToMeans(want)
	}
	var first []float32
	for _, threads := range []int{1, 3} {
		s := search{c, linear.NewTeam(threads)}
		got := s.seed(t.Context(), k, rand.New(rand.NewPCG(1, 2)))
		s.lloyd(t.Context(), got, iterations)
		if d := SquaredDistance(got.Data, want.Data); d > 1e-10 || first != nil && !slices.Equal(got.Data, first) {
			t.Errorf("on %d threads, the centres are %v from the plain ones", threads, d)
		}
		first = got.Data
	}
}

func TestAssignTellsApartCentresThatProductsCannot(t *testing.T) {
	centres := matrix.Dense{Rows: 5, Cols: 1, Data: []float32{-1e6, 1, 1.001, 1.002, 1.003}}
	points := matrix.Dense{Rows: 5, Cols: 1, Data: []float32{1.003, 1.002, 1.001, 1, -3e6}}
	if clusters, _ := Assign(points, centres); !slices.Equal(clusters, []int{4, 3, 2, 1, 0}) {
		t.Errorf("got clusters %v", clusters)
	}
}

func TestSilhouetteByHand(t *testing.T) {
	points := matrix.Dense{Rows: 3, Cols: 1, Data: []float32{0, 1, 5}}
	const want = (4.0/5 + 3.0/4) / 3
	// The third point is alone, and cluster 1 is empty.
	if got, err := MeanSilhouette(t.Context(), points, []int{0, 0, 2}, 3, 2); err != nil || math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, err := MeanSilhouette(t.Context(), points, []int{0, 0, 0}, 2, 1); err != nil || got != 0 {
		t.Errorf("one cluster has a silhouette of %v", got)
	}
}

func normal(rows, cols int, seed uint64) matrix.Dense {
	random, points := rand.New(rand.NewPCG(seed, 0)), matrix.New(rows, cols)
	for i := range points.Data {
		points.Data[i] = float32(random.NormFloat64())
	}
	return points
}

func TestRefiningMendsBordersAndEmptiesNoCluster(t *testing.T) {
	const n, k = 90, 3
	m := linear.NewMultiplier(1)
	defer m.Close()
	right := make([]int, n)
	for i := range right {
		right[i] = i % k
	}
	wrong := slices.Clone(right)
	clear(wrong[:n/4])
	for name, c := range map[string]struct {
		points matrix.Dense
		want   []int
	}{"blobs": {blobs(n, k, 0.05, 0, 1), right}, "equal points": {matrix.New(n, k), wrong}} {
		refiner, err := NewRefiner(c.points)
		if err != nil {
			t.Fatal(err)
		}
		if got := refiner.Refine(t.Context(), m, wrong); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
