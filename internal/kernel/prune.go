package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// pruneKernels find the columns of zeros, and leave them out. Each mask has a bit for each of 8 elements
// of whole, and small holds those whose bit is set. Native kernels touch up to pruneSlack more of small.
type pruneKernels struct {
	// or joins the bits of a to those of dst.
	or func(dst, a []float32)
	// pick fills small, and place fills whole, with zeros where a bit is clear.
	pick, place func(whole, small []float32, masks []uint8)
}

const pruneSlack = 8

// pruner computes a product on copies of its operands that lack the lines of zeros.
type pruner struct {
	*Multiplier
	rows, cols, depth axis
	// a is the axis of A's columns. bSurveyed says that cols was pruned by B's own columns.
	a         *axis
	bSurveyed bool
	// memory holds the smaller A, B and C, and spare a whole row of C for each thread.
	memory [3][]float32
	spare  [][]float32
	// seen joins the bits of each column of a survey.
	seen []float32

	// The pass under way goes between a whole matrix and a small one, on these axes.
	whole, small                     Matrix
	down, across                     *axis
	then                             func(row, col int, values []float32)
	surveyJob, shrinkJob, restoreJob func(task, thread int)
}

func (r *pruner) bind(m *Multiplier) {
	r.Multiplier, r.spare = m, make([][]float32, m.pool.Threads())
	r.surveyJob, r.shrinkJob, r.restoreJob = r.surveyStrip, r.shrinkRows, r.restoreRows
}

// multiply computes the product that was surveyed last.
func (r *pruner) multiply(p Product) {
	small := p
	if p.TransA {
		small.A = r.shrink(0, p.A, &r.depth, &r.rows)
	} else {
		small.A = r.shrink(0, p.A, &r.rows, &r.depth)
	}
	if p.TransB {
		small.B = r.shrink(1, p.B, &r.cols, &r.depth)
	} else {
		small.B = r.shrink(1, p.B, &r.depth, &r.cols)
	}
	if !r.rows.pruned && !r.cols.pruned {
		r.Multiply(small)
		return
	}
	r.startPass(2, p.C, &r.rows, &r.cols)
	small.C, small.Then, small.After, small.Touched = r.small, nil, nil, nil
	r.Multiply(small)
	r.then = p.Then
	r.pool.Run(ceilDiv(p.C.Rows, passRows), r.restoreJob)
	r.runAfter(p)
}

// passRows is the number of rows in a task of copying.
const passRows = 16

func (r *pruner) startPass(memory int, whole Matrix, down, across *axis) {
	// An odd number of cache lines a row spreads the rows over the cache.
	stride := (ceilDiv(across.count()+pruneSlack, cacheLine) | 1) * cacheLine
	if size := down.count() * stride; len(r.memory[memory]) < size {
		r.memory[memory] = Alloc(size + size/4)
	}
	r.whole, r.down, r.across = whole, down, across
	r.small = Matrix{r.memory[memory], down.count(), across.count(), stride}
}

// shrink returns the lines of m that matter.
func (r *pruner) shrink(memory int, m Matrix, down, across *axis) Matrix {
	if !down.pruned && !across.pruned {
		return m
	}
	r.startPass(memory, m, down, across)
	r.pool.Run(ceilDiv(r.small.Rows, passRows), r.shrinkJob)
	return r.small
}

func (r *pruner) shrinkRows(task, _ int) {
	for i := task * passRows; i < min((task+1)*passRows, r.small.Rows); i++ {
		from := i
		if r.down.pruned {
			from = int(r.down.kept[i])
		}
		if r.across.pruned {
			r.move(r.set.prune.pick, pickGo, r.whole.Row(from), r.small.Row(i))
		} else {
			copy(r.small.Row(i), r.whole.Row(from))
		}
	}
}

// restoreRows puts the zeros back into rows of C, and stores them or hands them on.
func (r *pruner) restoreRows(task, thread int) {
	cols := r.whole.Cols
	if len(r.spare[thread]) < cols {
		r.spare[thread] = Alloc(cols)
	}
	for i := task * passRows; i < min((task+1)*passRows, r.whole.Rows); i++ {
		row := r.spare[thread][:cols]
		if r.then == nil {
			row = r.whole.Row(i)
		}
		from, kept := i, true
		if r.down.pruned {
			from, kept = slices.BinarySearch(r.down.kept, int32(i))
		}
		switch {
		case !kept:
			clear(row)
		case r.across.pruned:
			r.move(r.set.prune.place, placeGo, row, r.small.Row(from))
		default:
			copy(row, r.small.Row(from))
		}
		if r.then != nil {
			r.then(i, 0, row)
		}
	}
}

// move runs a kernel on the whole masks of a row, and its twin on a short last one.
func (r *pruner) move(kernel, twin func(whole, small []float32, masks []uint8), whole, small []float32) {
	full := len(whole) / 8
	kernel(whole[:8*full], small, r.across.masks[:full])
	if last := r.across.masks[full:]; len(last) > 0 {
		twin(whole[8*full:], small[len(small)-bits.OnesCount8(last[0]):], last)
	}
}

func orGo(dst, a []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(math.Float32bits(dst[i]) | math.Float32bits(a[i]))
	}
}

func pickGo(whole, small []float32, masks []uint8) {
	for i, x := range whole {
		if masks[i/8]>>(i%8)&1 == 1 {
			small[0], small = x, small[1:]
		}
	}
}

func placeGo(whole, small []float32, masks []uint8) {
	for i := range whole {
		whole[i] = 0
		if masks[i/8]>>(i%8)&1 == 1 {
			whole[i], small = small[0], small[1:]
		}
	}
}
