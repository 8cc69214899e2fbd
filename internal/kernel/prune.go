package kernel

import (
	"math"
	"math/bits"
)

// moveKernel moves values between the listed rows of whole and the first rows of small. Each mask has a bit for each of
// maskCols of whole's cols, and small holds those whose bit is set. A native kernel takes only whole
// masks, and touches up to maskCols more of each row of small.
type moveKernel func(whole *float32, wholeStride, cols int, rows []int32, small *float32, smallStride int, masks []uint16)

const maskCols = 16

// pruneKernels find the columns of zeros, and leave them out.
type pruneKernels struct {
	// or joins the bits of a to those of dst.
	or func(dst, a []float32)
	// pick fills small, and place fills whole, with zeros where a bit is clear.
	pick, place moveKernel
}

// source is an operand, less its lines and steps of zeros. The axes are nil if it lacks none.
type source struct {
	operand
	lines, steps *axis
}

// inMemory finds a block of a pruned source: in some rows of the whole, and among the columns that an axis keeps.
func (s *source) inMemory(line, step, lines, depth int) (whole Matrix, rows []int32, across *axis, col, cols int) {
	whole = s.matrix(s.lines.size, s.steps.size)
	if s.lineStride == 1 {
		return whole, s.steps.kept[step:][:depth], s.lines, line, lines
	}
	return whole, s.lines.kept[line:][:lines], s.steps, step, depth
}

// block returns lines×depth of a source, from (line, step) on. If the source is pruned, that is a copy
// in the thread's own memory, which lasts until the next call.
func (m *Multiplier) block(space *workspace, s *source, line, step, lines, depth int) operand {
	if s.lines == nil {
		return s.from(line, step)
	}
	whole, rows, across, col, cols := s.inMemory(line, step, lines, depth)
	small := spreadRows(&space.picked, len(rows), cols)
	var first int
	first, space.masks = across.masksOf(col, cols, space.masks[:0])
	move(m.set.prune.pick, pickGo, whole.window(0, first, whole.Rows, whole.Cols-first), rows, small, space.masks)
	if s.lineStride == 1 {
		return operand{small.Data, 1, small.Stride}
	}
	return operand{small.Data, small.Stride, 1}
}

// spreadRows returns a matrix in some memory, which it enlarges as needed, with room for a moveKernel.
// An odd number of cache lines a row spreads the rows over the cache.
func spreadRows(memory *[]float32, rows, cols int) Matrix {
	stride := (ceilDiv(cols+maskCols, cacheLine) | 1) * cacheLine
	if size := rows * stride; len(*memory) < size {
		*memory = Alloc(size + size/4)
	}
	return Matrix{*memory, rows, cols, stride}
}

// move runs a kernel on the masks that lie within whole, and its twin on a last one that does not.
func move(kernel, twin moveKernel, whole Matrix, rows []int32, small Matrix, masks []uint16) {
	full := min(len(masks), whole.Cols/maskCols)
	if full > 0 {
		kernel(&whole.Data[0], whole.Stride, full*maskCols, rows, &small.Data[0], small.Stride, masks[:full])
	}
	if full < len(masks) {
		rest := &small.Data[small.Cols-bits.OnesCount16(masks[full])]
		twin(&whole.Data[full*maskCols], whole.Stride, whole.Cols%maskCols, rows, rest, small.Stride, masks[full:])
	}
}

func orGo(dst, a []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(math.Float32bits(dst[i]) | math.Float32bits(a[i]))
	}
}

func pickGo(whole *float32, wholeStride, cols int, rows []int32, small *float32, smallStride int, masks []uint16) {
	count := setBits(masks)
	for i, row := range rows {
		picked := bandRow(small, i, smallStride, count)
		for col, x := range bandRow(whole, int(row), wholeStride, cols) {
			if masks[col/maskCols]>>(col%maskCols)&1 == 1 {
				picked[0], picked = x, picked[1:]
			}
		}
	}
}

func placeGo(whole *float32, wholeStride, cols int, rows []int32, small *float32, smallStride int, masks []uint16) {
	count := setBits(masks)
	for i, row := range rows {
		picked, placed := bandRow(small, i, smallStride, count), bandRow(whole, int(row), wholeStride, cols)
		for col := range placed {
			placed[col] = 0
			if masks[col/maskCols]>>(col%maskCols)&1 == 1 {
				placed[col], picked = picked[0], picked[1:]
			}
		}
	}
}

func setBits(masks []uint16) (count int) {
	for _, mask := range masks {
		count += bits.OnesCount16(mask)
	}
	return count
}
