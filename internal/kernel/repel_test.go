package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestRepelMatchesItsTwin(t *testing.T) {
	for _, set := range Available() {
		random := rand.New(rand.NewPCG(1, 2))
		for count := RepelBlock; count < 10*RepelBlock; count += RepelBlock {
			mass, _ := guarded(t, random, count)
			x, _ := guarded(t, random, count)
			y, _ := guarded(t, random, count)
			var got, want [3]float32
			got[0], got[1], got[2] = set.Repel(mass, x, y, 0.25, -0.5)
			want[0], want[1], want[2] = repelGo(mass, x, y, 0.25, -0.5)
			for i := range got {
				if !near(got[i], want[i], 1e-5) {
					t.Fatalf("%s, %d masses: got %v, want %v", set.Name, count, got, want)
				}
			}
		}
	}
}
