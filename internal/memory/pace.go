package memory

import (
	"runtime"
	"runtime/debug"
)

// Pace keeps garbage to a tenth of the heap from now on, but lets a small heap gather some. A large
// one is mostly the input, which is quick to mark, and by default garbage could grow as large.
func Pace() {
	debug.SetGCPercent(percentFor(measure("/gc/heap/live:bytes")))
	// The next collection frees this, and so calls Pace again.
	runtime.AddCleanup(new(*int), func(struct{}) { Pace() }, struct{}{})
}

func percentFor(live int64) int {
	// Go takes a heap for at least smallestHeap.
	const leastPercent, leastGarbage, smallestHeap = 10, 48 << 20, 4 << 20
	return max(int(100*leastGarbage/max(live, smallestHeap)), leastPercent)
}
