package kernel

import "unsafe"

// addedWidth is the longest dst that the native twins of addRowsGo take. They also need one row or more.
const addedWidth = 80

// AddRows adds to dst the given rows of b, each times its factor. That is one row of a sparse matrix times b.
// The rows of b are as long as dst, and their numbers must rise.
func (s *Set) AddRows(dst, b []float32, rows []int32, factors []float32) {
	if len(rows) == 0 {
		return
	}
	// The assembly checks no bounds.
	_, _ = b[int(rows[0])*len(dst):(int(rows[len(rows)-1])+1)*len(dst):len(b)], factors[len(rows)-1]
	if s.rows == nil {
		addRowsGo(dst, b, len(dst), rows, factors)
		return
	}
	for from := 0; from < len(dst); from += addedWidth {
		s.rows(dst[from:min(from+addedWidth, len(dst))], b[from:], len(dst), rows, factors)
	}
}

// PrefetchEntries starts to bring into cache what AddRows reads besides b.
func (s *Set) PrefetchEntries(dst []float32, rows []int32, factors []float32) {
	s.Prefetch(dst)
	s.Prefetch(unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)))
	s.Prefetch(factors)
}

func addRowsGo(dst, b []float32, stride int, rows []int32, factors []float32) {
	for p, row := range rows {
		for j, x := range b[int(row)*stride:][:len(dst)] {
			dst[j] += factors[p] * x
		}
	}
}
