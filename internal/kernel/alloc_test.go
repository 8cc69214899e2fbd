package kernel

import (
	"slices"
	"testing"
)

func TestDiscardSparesTheNeighbours(t *testing.T) {
	all := Alloc(1 << 16)
	for _, part := range [][2]int{{0, 0}, {5, 900}, {1, 1 << 15}, {1 << 14, 1<<15 - 1}, {12345, 54321}} {
		for i := range all {
			all[i] = 1
		}
		Discard(all[part[0]:part[1]])
		if slices.Contains(all[:part[0]], 0) || slices.Contains(all[part[1]:], 0) {
			t.Errorf("discarding %v cleared values outside it", part)
		}
	}
}
