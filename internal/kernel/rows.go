package kernel

// rowKernel does what addRowsGo does, for a dst of at most width elements and one row or more.
type rowKernel struct {
	width int
	add   func(dst, b []float32, stride int, rows []int32, factors []float32)
}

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
	for from := 0; from < len(dst); from += s.rows.width {
		s.rows.add(dst[from:min(from+s.rows.width, len(dst))], b[from:], len(dst), rows, factors)
	}
}

func addRowsGo(dst, b []float32, stride int, rows []int32, factors []float32) {
	for p, row := range rows {
		for j, x := range b[int(row)*stride:][:len(dst)] {
			dst[j] += factors[p] * x
		}
	}
}
