package kernel

import (
	"sync"
	"unsafe"
)

// Sizes in float32 values.
const (
	cacheLine = 16
	hugePage  = 1 << 19
	// Slices from smallest up to slabSize are cut from slabs.
	smallest = 1 << 12
	slabSize = 8 * hugePage
)

// slab is the rest of the latest slab. The collector frees a slab with the last of its slices.
var slab struct {
	sync.Mutex
	rest []float32
}

// Alloc returns zeros that start on a cache line. Large slices lie in huge pages where the system has them.
func Alloc(size int) []float32 {
	switch {
	case size < smallest:
		return aligned(size, cacheLine)
	case size > slabSize/2:
		return huge(size)
	}
	slab.Lock()
	defer slab.Unlock()
	taken := roundUp(size, cacheLine)
	if len(slab.rest) < taken {
		slab.rest = huge(slabSize)
	}
	data := slab.rest[:size:size]
	slab.rest = slab.rest[taken:]
	return data
}

func huge(size int) []float32 {
	data := aligned(size, hugePage)
	adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*size))
	return data
}

func aligned(size, boundary int) []float32 {
	data := make([]float32, size+boundary-1)
	skip := -int(uintptr(unsafe.Pointer(&data[0]))/4) & (boundary - 1)
	return data[skip:][:size:size]
}
