package kernel

// The output of a ReLU is about half zeros. The sparse product lists the other
// entries of each row, and adds a row of B for each. That takes a load for every
// multiplication, so the panel of B is small enough for the first-level cache.

const (
	// sparseSide is the depth and the width of a panel of B.
	sparseSide = 64
	// sparseRun is how many rows one call of the kernel takes, between prefetches.
	sparseRun = 32
	// handedRows bounds a task's rows if Then takes them as they are, so that what it touches stays in cache.
	handedRows = 256
	// sparseSlack is how far past the last entry compress may write, and multiply read.
	sparseSlack = 8
)

// sparseKernels work on rows of sparseSide elements. Both return a number of entries.
type sparseKernels struct {
	// compress lists the entries of src that are not zero: their values, their
	// columns as steps, and how many each row has.
	compress func(values *float32, steps, counts *uint8, src *float32, rows int) int
	// multiply adds, for each entry, its value times that step's row of b to its row of c.
	multiply func(values *float32, steps, counts *uint8, b, c *float32, rows int) int
	panels   packer
}

// entryList is a compressed block of A, sparseSide deep.
type entryList struct {
	values        []float32
	steps, counts []uint8
}

func (m *Multiplier) mostSparseRows() int {
	if m.product.Then != nil && !m.swapped {
		return handedRows
	}
	return blockRows
}

// compressA fills a block's lists from rows×depth of A at (top, step).
func (m *Multiplier) compressA(block *packedBlock, space *workspace, top, step, rows, depth int) {
	const chunk = blockCols
	kernels := m.set.sparse
	var filled [len(block.lists)]int
	for row := 0; row < rows; row += chunk {
		count := min(chunk, rows-row)
		// Packing the transpose gives panels whose rows are sparseSide steps of a row of A.
		m.packBlock(&kernels.panels, space.packedB, m.block(space, &m.a, top+row, step, count, depth).transposed(), depth, count)
		for i := range ceilDiv(depth, sparseSide) {
			list := &block.lists[i]
			if len(list.counts) < rows {
				size := rows*sparseSide + sparseSlack
				*list = entryList{Alloc(size), make([]uint8, size), make([]uint8, rows)}
			}
			filled[i] += kernels.compress(&list.values[filled[i]], &list.steps[filled[i]], &list.counts[row], &space.packedB[i*count*sparseSide], count)
		}
	}
}

// multiplySparse computes one task's part of C.
func (m *Multiplier) multiplySparse(task, thread int) {
	space, kernels := &m.spaces[thread], m.set.sparse
	top, left, rows, cols := m.part(task)
	sums := space.sumsFor(rows, cols, sparseSide)
	clear(sums.Data)
	for step := 0; step < m.depth; step += blockDepth {
		depth := min(blockDepth, m.depth-step)
		block, packed := m.blockOfA(space, top, step)
		if !packed {
			m.compressA(block, space, top, step, rows, depth)
		}
		m.packBlock(&kernels.panels, space.packedB, m.block(space, &m.b, left, step, cols, depth), cols, depth)
		m.queueNextB(&space.ahead, left, step)
		if step+depth == m.depth {
			m.queueResults(&space.ahead, top, left, rows, cols)
		}
		space.ahead.spread(ceilDiv(depth, sparseSide) * ceilDiv(rows, sparseRun))
		for i := range ceilDiv(depth, sparseSide) {
			list, panel, at := &block.lists[i], &space.packedB[i*sparseSide*sparseSide], 0
			for row := 0; row < rows; row += sparseRun {
				space.ahead.fetch(m.set)
				at += kernels.multiply(&list.values[at], &list.steps[at], &list.counts[row], panel, &sums.Data[row*sparseSide], min(sparseRun, rows-row))
			}
		}
	}
	if !m.swapped {
		m.finishRows(space, sums, top, left)
		m.endTask(left, cols, thread)
		return
	}
	// The sums are a part of Cᵀ. A few whole rows of C at a time suit Then's stream through memory.
	const strip = 8
	for col := 0; col < cols; col += strip {
		transposed := Matrix{space.packedB, min(strip, cols-col), rows, rows}
		kernels.panels.transpose(transposed, sums.Data[col:], sparseSide)
		m.finishRows(space, transposed, left+col, top)
	}
}

// queueResults adds to a queue the memory that the end of a task touches.
func (m *Multiplier) queueResults(ahead *prefetcher, top, left, rows, cols int) {
	if m.swapped {
		top, left, rows, cols = left, top, cols, rows
	}
	p := &m.product
	if p.Then == nil {
		ahead.add(p.C.window(top, left, rows, cols), nil)
	}
	for i := range p.Touched {
		ahead.add(p.Touched[i].window(top, left, rows, cols), nil)
	}
}

// finishRows applies the bias and the ReLU to the sums of C at (top, left), and hands them on.
func (m *Multiplier) finishRows(space *workspace, sums Matrix, top, left int) {
	p := &m.product
	var bias []float32
	if p.Bias != nil {
		bias = p.Bias[left:]
	}
	if p.Then == nil {
		out := p.C.window(top, left, sums.Rows, sums.Cols)
		space.columns.activate(&out, &sums, bias, p.ReLU)
		return
	}
	if bias != nil || p.ReLU {
		space.columns.activate(&sums, &sums, bias, p.ReLU)
	}
	for i := range sums.Rows {
		p.Then(top+i, left, sums.Row(i))
	}
}
