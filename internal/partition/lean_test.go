package partition

import (
	"errors"
	"maps"
	"reflect"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

func leaningVote(points matrix.Dense, clusters []int) Vote {
	vote := NewVote(points, clusters)
	vote.Lean = NewLean(points, clusters)
	return vote
}

func TestALeanStraightensARaggedBorder(t *testing.T) {
	points, classes := blobs(0.5, 3000, 3000)
	rows := []int{}
	for i := 0; i < points.Rows; i += 20 {
		rows = append(rows, i)
	}
	seen, known := matrix.Take(points, rows), make([]int, len(rows))
	for i, row := range rows {
		known[i] = classes[row]
	}
	plain, leaning := must(Place(t.Context(), NewVote(seen, known), points, 1))(t), must(Place(t.Context(), leaningVote(seen, known), points, 1))(t)
	if with, without := agreement(leaning.Clusters, classes), agreement(plain.Clusters, classes); with < without+0.01 {
		t.Errorf("the ARI is %.3f with the lean, and %.3f without", with, without)
	}
}

func TestALeanIsStoredWholeOrRefused(t *testing.T) {
	points, classes := blobs(0.5, 60, 40)
	vote := leaningVote(points, classes)
	if got := must(Restore(vote.Matrices()))(t).(Vote); len(got.Lean.Offsets) != 2 || !reflect.DeepEqual(got.Lean, vote.Lean) {
		t.Errorf("restored %v, want %v", got.Lean, vote.Lean)
	}
	for _, damage := range []map[string]matrix.Dense{
		{offsetsName: {}},
		{directionsName: {}},
		{directionsName: matrix.New(2, 1)},
		{directionsName: matrix.New(1, points.Cols), offsetsName: matrix.RowOf(0)},
	} {
		matrices := vote.Matrices()
		maps.Copy(matrices, damage)
		if _, err := Restore(matrices); !errors.Is(err, errMisfit) {
			t.Errorf("with %v, the error is %v", damage, err)
		}
	}
}

func TestNoLeanTellsOfAFewSamplesThatWereWidened(t *testing.T) {
	points, classes := blobs(0.05, 50, 20)
	wider, _ := Widen(leaningVote(points.Slice(0, 51), classes[:51]), points, classes)
	if stored := wider.Matrices()[directionsName]; stored.Rows > 0 {
		t.Errorf("the rule keeps %v", stored)
	}
}

func TestClustersWithoutSpreadNeedNoLean(t *testing.T) {
	if lean := NewLean(blobs(0, 8, 8)); len(lean.Offsets) > 0 {
		t.Errorf("got %v", lean)
	}
}
