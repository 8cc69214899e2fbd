package kernel

// The sizes of blocks in bfloat16. None of them changes the order of a sum.
const (
	// A panel of A that is slabDepth deep stays in the first-level cache.
	slabDepth = 512
	// slabRows bounds a task's rows, so that its panels of A stay in the second-level cache.
	slabRows = 512
	// handedCols bounds the columns of a task whose rows go to Then.
	handedCols = 1024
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

// pack fills dst with the first lines×depth of src.
func (p *slabPacker) pack(space *workspace, dst panels, src operand, lines, depth int) {
	source, kernel, down, across := src.matrix(lines, depth), p.ofLines, dst.stride, slabSize
	if src.lineStride == 1 {
		kernel, down, across = p.ofSteps, across, down
	}
	for row := 0; row < source.Rows; row += slabSide {
		for col := 0; col < source.Cols; col += packRun {
			part := source.window(row, col, min(slabSide, source.Rows-row), min(packRun, source.Cols-col))
			if part.Rows < slabSide {
				part = space.withZeroRows(part)
			}
			kernel(&dst.data[row/slabSide*down+col/slabSide*across], &part.Data[0], part.Stride, across, part.Cols)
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

// slabProduct computes a product in bfloat16. The arithmetic is so fast that the time goes into moving
// values, so the threads first pack A together, once. B is a layer's weights, which each task packs
// for itself while the next block is on its way from memory. But if Then takes the result, then that
// is what waits on memory: B is packed with A, and a task takes a few long rows.
type slabProduct struct {
	*Multiplier
	left, right panels
	// leftTasks is the number of tasks that pack A.
	leftTasks           int
	packJob, squaresJob func(task, thread int)
}

func (s *slabProduct) bind(m *Multiplier) {
	s.Multiplier = m
	s.packJob, s.squaresJob = s.packShared, s.multiplySquares
}

func (s *slabProduct) multiply() {
	s.swapped, s.blockSteps = false, slabDepth
	s.left.resize(s.rows, s.depth)
	s.leftTasks = ceilDiv(s.rows, slabSide)
	tasks := s.leftTasks
	if s.product.Then == nil {
		s.split(slabRows, blockCols, slabSide)
	} else {
		s.right.resize(s.cols, s.depth)
		tasks += ceilDiv(s.cols, slabSide)
		s.taskRows, s.wholeStrips = slabSide, false
		s.taskCols = roundUp(ceilDiv(s.cols, ceilDiv(s.cols, handedCols)), slabSide)
	}
	s.pool.Run(tasks, s.packJob)
	s.runTasks(s.squaresJob)
}

// packShared packs one panel of A or of B.
func (s *slabProduct) packShared(task, thread int) {
	packer, dst, src, lines := &s.set.slabs.left, s.left, s.a, s.rows
	if task >= s.leftTasks {
		packer, dst, src, lines, task = &s.set.slabs.right, s.right, s.b, s.cols, task-s.leftTasks
	}
	line := task * slabSide
	packer.pack(&s.spaces[thread], dst.from(line, 0), src.from(line, 0), min(slabSide, lines-line), s.depth)
}

// multiplySquares computes one task's rows and columns of C.
func (s *slabProduct) multiplySquares(task, thread int) {
	kernels, space := s.set.slabs, &s.spaces[thread]
	top, left, rows, cols := s.part(task)
	// The extra cache line spreads the rows over the cache.
	sums := space.sumsFor(roundUp(rows, slabSide), cols, roundUp(cols, slabSide)+cacheLine)
	kernels.begin()
	for step := 0; step < s.depth; step += slabDepth {
		depth := min(slabDepth, s.depth-step)
		first, last, slabs := step == 0, step+depth == s.depth, ceilDiv(depth, slabSide)
		b := s.blockOfB(space, left, step, cols, depth)
		if last {
			s.queueResults(&space.ahead, top, left, rows, cols)
		}
		space.ahead.list(ceilDiv(rows, slabSide) * ceilDiv(cols, slabSide) * slabs)
		for row := 0; row < rows; row += slabSide {
			a, c := s.left.from(top+row, step), sums.window(row, 0, min(slabSide, rows-row), cols)
			if first && last {
				c.Data = sums.Data // These rows are handed on at once, so the next can take their place in the cache.
			}
			for col := 0; col < cols; col += slabSide {
				ahead, each := space.ahead.take(slabs)
				kernels.square(slabs, &a.data[0], &b.from(col, 0).data[0], &c.Data[col], c.Stride, !first, ahead, each)
			}
			if last {
				s.finishRows(space, c, top+row, left)
			}
		}
	}
	kernels.end()
	s.endTask(left, cols, thread)
}

// blockOfB returns the panels of B at (col, step), and starts a queue with what the next block needs.
func (s *slabProduct) blockOfB(space *workspace, col, step, cols, depth int) panels {
	if s.product.Then != nil {
		space.ahead.reset()
		return s.right.from(col, step)
	}
	block := panels{space.packedB, slabDepth / slabSide * slabSize}
	s.set.slabs.right.pack(space, block, s.b.from(col, step), cols, depth)
	s.queueNextB(&space.ahead, col, step)
	return block
}
