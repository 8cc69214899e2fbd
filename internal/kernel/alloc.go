package kernel

import (
	"os"
	"sync"
	"unsafe"
)

// Sizes in float32 values.
const (
	cacheLine = 16
	hugePage  = 1 << 19
	// Slices from smallest up to arenaSize are cut from arenas.
	smallest  = 1 << 12
	arenaSize = 8 * hugePage
)

// arena is the rest of the latest arena. The collector frees an arena with the last of its slices.
var arena struct {
	sync.Mutex
	rest []float32
}

// Alloc returns zeros that start on a cache line. Large slices lie in huge pages where the system has them.
func Alloc(size int) []float32 {
	switch {
	case size < smallest:
		padded := make([]float32, size+cacheLine-1)
		return padded[toBoundary(padded, cacheLine):][:size:size]
	case size > arenaSize/2:
		return huge(size)
	}
	arena.Lock()
	defer arena.Unlock()
	taken := roundUp(size, cacheLine)
	if len(arena.rest) < taken {
		arena.rest = huge(arenaSize)
	}
	data := arena.rest[:size:size]
	arena.rest = arena.rest[taken:]
	return data
}

// Discard gives the whole pages of a slice back to the system at once, where it can. The collector
// would wait until the heap had doubled. The slice's values are lost.
func Discard(data []float32) {
	page := os.Getpagesize() / 4
	if skip := toBoundary(data, page); len(data) >= skip+page {
		discardPages(asBytes(data[skip:][:(len(data)-skip)/page*page]))
	}
}

func asBytes(data []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*len(data))
}

// toBoundary counts the values before the first whose address is a multiple of so many values.
func toBoundary(data []float32, boundary int) int {
	return -int(uintptr(unsafe.Pointer(unsafe.SliceData(data)))/4) & (boundary - 1)
}

func huge(size int) []float32 {
	padded := make([]float32, size+hugePage-1)
	// Memory that the heap has used before is resident, and in small pages.
	Discard(padded)
	data := padded[toBoundary(padded, hugePage):][:size:size]
	adviseHugePages(asBytes(data))
	return data
}
