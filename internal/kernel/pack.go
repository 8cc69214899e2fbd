package kernel

// packKernel is the shape of the two packing kernels. Strides count elements.
type packKernel func(dst, src *float32, srcStride, dstStride, count int)

// packer lays a block of an operand out as the tile kernel reads it: in panels of
// width lines (rows of A, or columns of B), each depth×width and row-major.
type packer struct {
	width int
	// rows copies 8 steps of depth into count panels, dstStride apart. It may be nil.
	rows packKernel
	// columns transposes 4·count steps of depth, of group lines. It may be nil.
	columns packKernel
	group   int
}

// operand is a matrix of lines by depth. One of its strides is 1.
type operand struct {
	data                    []float32
	lineStride, depthStride int
}

func (o operand) from(line, step int) operand {
	o.data = o.data[line*o.lineStride+step*o.depthStride:]
	return o
}

func (o operand) transposed() operand { return operand{o.data, o.depthStride, o.lineStride} }

// matrix returns the first lines×depth of o, as they lie in memory.
func (o operand) matrix(lines, depth int) Matrix {
	if o.lineStride == 1 {
		return Matrix{o.data, depth, lines, o.depthStride}
	}
	return Matrix{o.data, lines, depth, o.lineStride}
}

// pack fills dst with the first lines×depth of src, and pads the last panel with zeros.
func (p *packer) pack(dst []float32, src operand, lines, depth int) {
	panel, whole := depth*p.width, lines/p.width
	// The kernels do the first fastDepth steps of the whole panels.
	fastDepth := 0
	switch {
	case whole == 0 || p.rows == nil:
	case src.lineStride == 1:
		for ; fastDepth+8 <= depth; fastDepth += 8 {
			p.rows(&dst[fastDepth*p.width], &src.data[fastDepth*src.depthStride], src.depthStride, panel, whole)
		}
	case depth >= 4:
		fastDepth = depth &^ 3
		for line := 0; line < whole*p.width; line += p.group {
			p.columns(&dst[line/p.width*panel+line%p.width], &src.data[line*src.lineStride], src.lineStride, p.width, depth/4)
		}
	}
	if fastDepth < depth {
		for i := range whole {
			p.packPlain(dst[i*panel:], src.from(i*p.width, 0), p.width, fastDepth, depth)
		}
	}
	if rest := lines % p.width; rest > 0 {
		clear(dst[whole*panel:][:panel])
		p.packPlain(dst[whole*panel:], src.from(whole*p.width, 0), rest, 0, depth)
	}
}

func (p *packer) packPlain(panel []float32, src operand, lines, from, to int) {
	for k := from; k < to; k++ {
		row, at := panel[k*p.width:][:lines], k*src.depthStride
		for line := range row {
			row[line] = src.data[at+line*src.lineStride]
		}
	}
}

// Transpose fills dst from its transpose src. It is quickest for a square that fits the cache.
func (s *Set) Transpose(dst Matrix, src []float32, srcStride int) {
	s.right.transpose(dst, src, srcStride)
}

func (p *packer) transpose(dst Matrix, src []float32, srcStride int) {
	col := 0
	for ; p.columns != nil && dst.Rows%4 == 0 && col+p.group <= dst.Cols; col += p.group {
		p.columns(&dst.Data[col], &src[col*srcStride], srcStride, dst.Stride, dst.Rows/4)
	}
	for ; col < dst.Cols; col++ {
		for row := range dst.Rows {
			dst.Data[row*dst.Stride+col] = src[col*srcStride+row]
		}
	}
}
