package kernel

// The sizes of blocks in bfloat16. None of them changes the order of a sum.
const (
	// A panel of A that is slabDepth deep stays in the first-level cache.
	slabDepth = 512
	// slabRows bounds a task's rows, so that its panels of A stay in the second-level cache.
	slabRows = 512
	// slabCols bounds its columns. Small tasks let the threads end together.
	slabCols = 64
	// A task whose rows go to Then has up to handedSize elements of B, or handedCols columns if that
	// is more. Whole rows are best, since threads that share one prefetch each other's part.
	handedSize, handedCols = 1 << 19, 512
	// packRun is the most columns that one call of a packing kernel takes.
	packRun = 512
)

// panels is an operand in slabs. Each slabSide lines are a panel, whose slabs follow one another by depth.
type panels struct {
	data   []float32
	stride int
}

func (p panels) from(line, step int) panels {
	return panels{p.data[line/slabSide*p.stride+step/slabSide*slabSize:], p.stride}
}

// resize makes room for lines×depth.
func (p *panels) resize(lines, depth int) {
	p.stride = ceilDiv(depth, slabSide) * slabSize
	if size := ceilDiv(lines, slabSide) * p.stride; len(p.data) < size {
		p.data = Alloc(size)
	}
}

// packSlabs fills dst with lines×depth of src, from (line, step) on.
func (m *Multiplier) packSlabs(p *slabPacker, space *workspace, dst panels, src *source, line, step, lines, depth int) {
	kernel, apart, mostLines, mostSteps := p.ofLines, slabSize, slabSide, packRun
	if src.lineStride == 1 {
		kernel, apart, mostLines, mostSteps = p.ofSteps, dst.stride, packRun, slabSide
	}
	for i := 0; i < lines; i += mostLines {
		for k := 0; k < depth; k += mostSteps {
			partLines, partSteps := min(mostLines, lines-i), min(mostSteps, depth-k)
			part := m.block(space, src, line+i, step+k, partLines, partSteps).matrix(partLines, partSteps)
			if part.Rows < slabSide {
				part = space.withZeroRows(part)
			}
			kernel(&dst.from(i, k).data[0], &part.Data[0], part.Stride, apart, part.Cols)
		}
	}
}

// withZeroRows returns a copy of m that has slabSide rows.
func (w *workspace) withZeroRows(m Matrix) Matrix {
	if w.padded == nil {
		w.padded = Alloc(slabSide * packRun)
	}
	padded := Matrix{w.padded, slabSide, m.Cols, m.Cols}
	for row := range m.Rows {
		copy(padded.Row(row), m.Row(row))
	}
	clear(w.padded[m.Rows*m.Cols : slabSide*m.Cols])
	return padded
}

// keptPanels is some lines of an operand at their whole depth, which a thread keeps for its next task.
type keptPanels struct {
	panels
	// The number of the product that they belong to, and their first line.
	number, line int
}

// keep returns some lines of an operand in slabs, and packs them unless an earlier task has.
func (m *Multiplier) keep(kept *keptPanels, packer *slabPacker, space *workspace, src *source, line, lines int) panels {
	if kept.number != m.number || kept.line != line {
		kept.number, kept.line = m.number, line
		kept.resize(lines, m.depth)
		m.packSlabs(packer, space, kept.panels, src, line, 0, lines, m.depth)
	}
	return kept.panels
}

// splitForSlabs sets the tasks of a product in bfloat16. B is a layer's weights, so a thread keeps A, and packs
// each block of B while the next is on its way from memory. But if Then takes the result, then
// that is what waits on memory: a thread keeps B, and a task takes a few long rows.
func (m *Multiplier) splitForSlabs() {
	m.swapped, m.blockSteps = false, slabDepth
	if m.product.Then == nil {
		m.split(slabRows, slabCols, slabSide)
		return
	}
	m.taskRows, m.wholeStrips, m.downFirst = slabSide, false, true
	across := ceilDiv(m.cols, max(handedCols, handedSize/roundUp(m.depth, blockDepth)))
	m.taskCols = roundUp(ceilDiv(m.cols, across), slabSide)
}

// multiplySlabs computes one task's rows and columns of C.
func (m *Multiplier) multiplySlabs(task, thread int) {
	kernels, space := m.set.slabs, &m.spaces[thread]
	top, left, rows, cols := m.part(task)
	panelsOfA := m.keep(&space.slabsOfA, &kernels.left, space, &m.a, top, rows)
	// The extra cache line spreads the rows over the cache.
	sums := space.sumsFor(roundUp(rows, slabSide), cols, roundUp(cols, slabSide)+cacheLine)
	kernels.begin()
	for step := 0; step < m.depth; step += slabDepth {
		depth := min(slabDepth, m.depth-step)
		first, last, slabs := step == 0, step+depth == m.depth, ceilDiv(depth, slabSide)
		b := m.slabsOfB(space, left, step, cols, depth)
		if last {
			m.queueResults(&space.ahead, top, left, rows, cols)
		}
		space.ahead.list(ceilDiv(rows, slabSide) * ceilDiv(cols, slabSide) * slabs)
		for row := 0; row < rows; row += slabSide {
			a, c := panelsOfA.from(row, step), sums.window(row, 0, min(slabSide, rows-row), cols)
			if first && last {
				c.Data = sums.Data // These rows are handed on at once, so the next can take their place in the cache.
			}
			for col := 0; col < cols; col += slabSide {
				ahead, each := space.ahead.take(slabs)
				kernels.square(slabs, &a.data[0], &b.from(col, 0).data[0], &c.Data[col], c.Stride, !first, ahead, each)
			}
			if last {
				m.finishRows(space, c, top+row, left)
			}
		}
	}
	kernels.end()
	m.endTask(left, cols, thread)
}

// slabsOfB returns the panels of B at (col, step), and starts a queue with what the next block needs.
func (m *Multiplier) slabsOfB(space *workspace, col, step, cols, depth int) panels {
	packer := &m.set.slabs.right
	if m.product.Then != nil {
		space.ahead.reset()
		return m.keep(&space.slabsOfB, packer, space, &m.b, col, cols).from(0, step)
	}
	block := panels{space.packedB, slabDepth / slabSide * slabSize}
	m.packSlabs(packer, space, block, &m.b, col, step, cols, depth)
	m.queueNextB(&space.ahead, col, step)
	return block
}
