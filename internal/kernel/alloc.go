package kernel

import "unsafe"

// Alloc returns zeros that start on a cache line, in huge pages where the system has them.
func Alloc(size int) []float32 {
	const line, large = 16, 1 << 15
	data := make([]float32, size+line-1)
	if size >= large {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*len(data)))
	}
	skip := -int(uintptr(unsafe.Pointer(&data[0]))/4) & (line - 1)
	return data[skip:][:size:size]
}
