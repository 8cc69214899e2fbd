package memory

import "testing"

func TestOnlyASmallHeapMayBeMostlyGarbage(t *testing.T) {
	for live, want := range map[int64]int{0: 1200, 48 << 20: 100, 240 << 20: 20, 8 << 30: 10} {
		if got := percentFor(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
