package metrics_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/facetclust/facet/metrics"
)

func expect(t *testing.T, truth, found []int, want metrics.Scores) {
	t.Helper()
	got, err := metrics.Score(truth, found)
	if err != nil {
		t.Fatal(err)
	}
	for _, gap := range []float64{got.ACC - want.ACC, got.NMI - want.NMI, got.ARI - want.ARI, got.Purity - want.Purity, got.AMI - want.AMI} {
		if !(math.Abs(gap) < 1e-7) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestScoresMatchScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/scikit-learn.json")
	if err != nil {
		t.Fatal(err)
	}
	var golden struct {
		Cases []struct {
			Truth, Found []int
			metrics.Scores
		}
	}
	if err := json.Unmarshal(text, &golden); err != nil || len(golden.Cases) == 0 {
		t.Fatalf("read %d cases: %v", len(golden.Cases), err)
	}
	for _, c := range golden.Cases {
		expect(t, c.Truth, c.Found, c.Scores)
	}
}

func TestManyGroupsNeedNoSquareTable(t *testing.T) {
	const n = 100_000
	pairs, singles := make([]int, n), make([]int, n)
	for i := range n {
		pairs[i], singles[i] = i/2, i
	}
	nmi := 2 * math.Log(n/2) / (math.Log(n/2) + math.Log(n))
	expect(t, pairs, singles, metrics.Scores{ACC: 0.5, NMI: nmi, Purity: 1})
}

func TestUnequalOrEmptyLabelsAreRefused(t *testing.T) {
	_, unequal := metrics.Score([]int{1, 2, 3}, []int{1, 2})
	_, empty := metrics.Score([]int{}, []int{})
	for want, err := range map[string]error{"2 found labels against 3": unequal, "no labels": empty} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func ExampleScore() {
	scores, err := metrics.Score([]string{"cat", "cat", "dog", "dog"}, []int{1, 1, 1, 0})
	fmt.Println(scores.ACC, err)
	// Output: 0.75 <nil>
}

func TestUnknownClassesAreLeftOutOrRefused(t *testing.T) {
	scores, known, err := metrics.ScoreKnown([]string{"a", "a", "b", "b", "", ""}, []int{0, 0, 1, 1, 0, 1})
	if err != nil || known != 4 || scores.ACC != 1 {
		t.Errorf("got %v for %d samples, and %v", scores, known, err)
	}
	if _, _, err := metrics.ScoreKnown([]string{"a", "b"}, []int{0}); err == nil {
		t.Error("labels of different lengths were scored")
	}
	if _, err := metrics.Score([]float64{1, math.NaN()}, []int{0, 1}); err == nil {
		t.Error("a NaN was scored as a class")
	}
}
