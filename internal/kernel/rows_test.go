package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddRowsMatchesItsTwin(t *testing.T) {
	rows := []int32{0, 3, 4, 9}
	for _, set := range Available() {
		random := rand.New(rand.NewPCG(1, 2))
		for width := 1; width < 170; width++ {
			got, check := guarded(t, random, width)
			b, _ := guarded(t, random, 10*width)
			factors, _ := guarded(t, random, len(rows))
			want, count := slices.Clone(got), width%(len(rows)+1)
			set.AddRows(got, b, rows[:count], factors)
			addRowsGo(want, b, width, rows[:count], factors)
			check()
			if !slices.EqualFunc(got, want, func(g, w float32) bool { return near(g, w, 1e-5) }) {
				t.Fatalf("%s, %d columns: got %v, want %v", set.Name, width, got, want)
			}
		}
	}
}
