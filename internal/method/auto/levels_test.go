package auto

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

// divider fits the job once, and returns what divides it for any goal and gives all its samples' clusters.
func divider(t *testing.T, job method.Training) func(method.Goal) (method.Division, []int) {
	t.Helper()
	job, err := job.Prepare(t.Context())
	enginetest.Must(t, err)
	state, err := Auto.Fit(t.Context(), job)
	enginetest.Must(t, err)
	return func(goal method.Goal) (method.Division, []int) {
		division, err := divide(t.Context(), job, state, goal)
		enginetest.Must(t, err)
		predict, err := Auto.Compile(t.Context(), job.Job, division.State)
		enginetest.Must(t, err)
		embedded, err := predict(t.Context(), job.Job)
		enginetest.Must(t, err)
		placed, err := partition.Place(t.Context(), division.Rule, embedded.Embedding, 1)
		enginetest.Must(t, err)
		return division, placed.Clusters
	}
}

func expectEachClass(t *testing.T, classes, clusters []int) {
	t.Helper()
	if jaccards := cluster.Jaccards(cluster.Overlaps(classes, clusters)); slices.Min(jaccards) < 0.95 {
		t.Errorf("in %d clusters, the classes have the Jaccard indices %.2f", slices.Max(clusters)+1, jaccards)
	}
}

func levelAt(t *testing.T, division method.Division, k int) []int {
	t.Helper()
	at := slices.IndexFunc(division.Candidates, func(c method.Candidate) bool { return c.K == k })
	if at < 0 {
		t.Fatalf("there is no level of %d clusters in %v", k, division.Candidates)
	}
	return division.Levels.Clusters[at]
}

func TestNestedClassesAreLevelsOfOneFit(t *testing.T) {
	for _, separation := range []float64{1, 3} {
		job, classes := blobs(t, slices.Repeat([]int{40}, 9), separation, separation)
		groups, random := make([]int, len(classes)), rand.New(rand.NewPCG(3, 4))
		for _, view := range job.Views {
			centres := matrix.New(3, 20)
			for i := range centres.Data {
				centres.Data[i] = float32(2 * separation * random.NormFloat64())
			}
			for i, class := range classes {
				groups[i] = class % 3
				for j, centre := range centres.Row(groups[i]) {
					view.Values.(matrix.Dense).Row(i)[j] += centre
				}
			}
		}
		division, _ := divider(t, job)(method.Goal{})
		expectEachClass(t, groups, levelAt(t, division, 3))
		expectEachClass(t, classes, levelAt(t, division, 9))
	}
}

func TestAGoalOnlySelectsLevels(t *testing.T) {
	job, _ := blobs(t, []int{120, 90, 60, 30, 5}, 0.6, 2)
	divide := divider(t, job)
	free, _ := divide(method.Goal{})
	for _, c := range free.Candidates {
		if product := c.Agreement * c.Separation * c.Separation * c.Modularity; math.Abs(product-c.Score) > 1e-9 {
			t.Errorf("the factors of %+v give %v", c, product)
		}
		narrow, clusters := divide(method.Goal{Least: c.K, Most: c.K})
		if _, given := divide(method.Goal{K: c.K}); !slices.Equal(levelAt(t, narrow, c.K), levelAt(t, free, c.K)) || !slices.Equal(given, clusters) {
			t.Errorf("the level of %d clusters depends on the goal", c.K)
		}
	}
}

func TestVeryManyClustersAreAllFound(t *testing.T) {
	job, classes := blobs(t, slices.Repeat([]int{10}, 210), 3, 3)
	_, clusters := divider(t, job)(method.Goal{})
	expectEachClass(t, classes, clusters)
}

func TestRareClustersAreFoundBeyondTheLandmarks(t *testing.T) {
	for name, sizes := range map[string][]int{"rare groups": {4000, 3000, 2000, 14, 8}, "none": {4000, 3000, 2000}} {
		t.Run(name, func(t *testing.T) {
			job, classes := blobs(t, sizes, 3, 3)
			job.Settings.(*settings).Landmarks = 300
			_, clusters := divider(t, job)(method.Goal{})
			expectEachClass(t, classes, clusters)
		})
	}
}

func TestAgainRepeatsTheLevelsOnOtherSamples(t *testing.T) {
	job, classes := blobs(t, []int{200, 200, 8}, 3, 3)
	division, _ := divider(t, job)(method.Goal{})
	var rows, want []int
	for row := 0; row < len(classes); row += 2 {
		rows, want = append(rows, row), append(want, classes[row])
	}
	half, err := job.Only(rows).Silently().Prepare(t.Context())
	enginetest.Must(t, err)
	state, err := Auto.Fit(t.Context(), half)
	enginetest.Must(t, err)
	again, err := division.Again(t.Context(), half, state, method.Goal{})
	enginetest.Must(t, err)
	again.Candidates = division.Candidates
	expectEachClass(t, want, levelAt(t, again, 3))
	if again.Rule.K() != 3 || len(again.Levels.Clusters) != len(division.Candidates) {
		t.Errorf("got %d clusters and %d levels", again.Rule.K(), len(again.Levels.Clusters))
	}
}

func TestWeakClassesAreFoundAmongColumnsOfNoise(t *testing.T) {
	// The classes lie 5 standard deviations apart, so the best possible rule has an index of 0.96.
	const samples, columns, k, distance = 240, 150, 4, 5
	job, _ := blobs(t, []int{samples}, 0)
	values, classes, random := matrix.New(samples, columns), make([]int, samples), rand.New(rand.NewPCG(5, 6))
	for i := range classes {
		classes[i] = i % k
		for j := range columns {
			values.Row(i)[j] = float32(random.NormFloat64())
			if j%k == classes[i] {
				values.Row(i)[j] += float32(distance / math.Sqrt(2*columns/k))
			}
		}
	}
	job.K, job.Views[0].Values = k, values
	_, clusters := divider(t, job)(method.Goal{K: k})
	if index := cluster.AdjustedRand(cluster.Overlaps(classes, clusters)); index < 0.88 {
		t.Errorf("the adjusted Rand index is %.2f", index)
	}
}
