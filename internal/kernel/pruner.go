package kernel

import "slices"

// pruner computes a product without its lines of zeros. The tasks leave them out of the operands as they
// pack those. If the result lacks some too, it is computed in a smaller matrix, and then put in its place.
type pruner struct {
	*Multiplier
	rows, cols, depth axis
	// ofA is the axis of A's columns. bSurveyed says that cols was pruned by B's own columns.
	ofA       *axis
	bSurveyed bool
	// surveyed is the matrix under survey, and seen joins the bits of each of its columns.
	surveyed Matrix
	seen     []float32

	// whole is the product as it was asked for, and small its result without the zeros, in memory.
	whole  Product
	small  Matrix
	memory []float32
	// spare has a whole row of C for each thread.
	spare                          [][]float32
	surveyJob, storeJob, handOnJob func(task, thread int)
}

func (r *pruner) bind(m *Multiplier) {
	r.Multiplier, r.spare = m, make([][]float32, m.pool.Threads())
	r.surveyJob, r.storeJob, r.handOnJob = r.surveyStrip, r.storeStrip, r.handOnRows
}

// multiply computes the product that was surveyed last.
func (r *pruner) multiply(p Product) {
	a, b, _ := p.operands()
	left, right := prunedSource(a, &r.rows, &r.depth), prunedSource(b, &r.cols, &r.depth)
	if !r.rows.pruned && !r.cols.pruned {
		r.compute(p, left, right, r.depth.count())
		return
	}
	r.whole, r.small = p, spreadRows(&r.memory, r.rows.count(), r.cols.count())
	r.rows.list()
	r.cols.list()
	p.C, p.Then, p.After, p.Touched = r.small, nil, nil, nil
	r.compute(p, left, right, r.depth.count())
	if c := &r.whole.C; r.whole.Then == nil {
		r.pool.Run(ceilDiv(c.Cols, StripCols), r.storeJob)
	} else {
		r.pool.Run(ceilDiv(c.Rows, handedOnRows), r.handOnJob)
	}
}

func prunedSource(o operand, lines, steps *axis) source {
	if !lines.pruned && !steps.pruned {
		return source{operand: o}
	}
	lines.list()
	steps.list()
	return source{o, lines, steps}
}

// storeStrip puts the zeros back into a strip of C. It mostly falls to the thread that computed those columns.
func (r *pruner) storeStrip(strip, thread int) {
	c, from := &r.whole.C, strip*StripCols
	out := c.window(0, from, c.Rows, min(StripCols, c.Cols-from))
	if r.rows.pruned {
		for row := range out.Rows {
			clear(out.Row(row))
		}
	}
	masks := r.cols.masks[from/maskCols:][:ceilDiv(out.Cols, maskCols)]
	first, _ := slices.BinarySearch(r.cols.kept, int32(from))
	move(r.set.prune.place, placeGo, out, r.rows.kept, r.small.window(0, first, r.small.Rows, setBits(masks)), masks)
	if r.whole.After != nil {
		r.whole.After(from, from+out.Cols, thread)
	}
}

// handedOnRows is the number of rows in a task of handOnRows.
const handedOnRows = 16

var firstRow = []int32{0}

// handOnRows puts the zeros back into rows of C, and gives them to Then.
func (r *pruner) handOnRows(task, thread int) {
	row := spreadRows(&r.spare[thread], 1, r.cols.size)
	for i := task * handedOnRows; i < min((task+1)*handedOnRows, r.rows.size); i++ {
		if from, kept := slices.BinarySearch(r.rows.kept, int32(i)); kept {
			move(r.set.prune.place, placeGo, row, firstRow, r.small.window(from, 0, 1, r.small.Cols), r.cols.masks)
		} else {
			clear(row.Row(0))
		}
		r.whole.Then(i, 0, row.Row(0))
	}
}
