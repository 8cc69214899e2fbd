package kernel

import (
	"math"
	"unsafe"
)

// Matrix is a row-major window on a slice.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Row returns row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Product describes C = A·B + Bias, then max(0, C) if ReLU is set. No dimension may be 0.
type Product struct {
	C, A, B        Matrix
	TransA, TransB bool
	// Bias has an element for each column of C, or is nil.
	Bias []float32
	ReLU bool
	// Then, if set, is called on each part of a row of C as soon as that is final.
	// ThenReads lists the matrices, shaped like C, to bring into cache for it.
	Then      func(row, col, count int)
	ThenReads []Matrix
}

// The sizes of blocks. A panel of A (tileRows×blockDepth) stays in the first-level
// cache while it meets a block of B (blockDepth×blockCols) from the second.
// blockDepth fixes the order of the sums, so changing it changes the rounding.
const (
	tileRows    = 6
	maxTileCols = 64
	blockDepth  = 256
	blockCols   = 128
	// blockRows bounds the rows of A that are packed at once, and packRows those of one task.
	blockRows = 342 * tileRows
	packRows  = 22 * tileRows
	// serialWork is the number of multiplications below which threads cost more than they save.
	serialWork = 1 << 19
)

var zeros [maxTileCols]float32

// Multiplier computes products, and keeps their working memory between them. It is
// not safe for concurrent use.
type Multiplier struct {
	set     *Set
	pool    *Pool
	packedA []float32
	spaces  []workspace
	// The jobs are bound once, since binding a method allocates.
	packJob, blockJob func(task, thread int)

	// The product under way, and the rows of it that packedA holds.
	product            Product
	a, b               operand
	depth              int
	firstRow, rows     int
	taskRows, taskCols int
}

// workspace is one thread's memory.
type workspace struct {
	packedB []float32
	edge    [tileRows * maxTileCols]float32
}

// NewMultiplier returns a multiplier that runs on a pool.
func (s *Set) NewMultiplier(pool *Pool) *Multiplier {
	m := &Multiplier{set: s, pool: pool, spaces: make([]workspace, pool.Threads())}
	for i := range m.spaces {
		m.spaces[i].packedB = Alloc(blockDepth * blockCols)
	}
	m.packJob, m.blockJob = m.packA, m.multiplyBlock
	return m
}

// Multiply computes a product. Each element is summed in the same order, however
// the work is shared out and whichever rows stand beside it.
func (m *Multiplier) Multiply(p Product) {
	m.product = p
	m.a, m.depth = operand{p.A.Data, p.A.Stride, 1}, p.A.Cols
	if p.TransA {
		m.a, m.depth = operand{p.A.Data, 1, p.A.Stride}, p.A.Rows
	}
	m.b = operand{p.B.Data, 1, p.B.Stride}
	if p.TransB {
		m.b = operand{p.B.Data, p.B.Stride, 1}
	}
	for m.firstRow = 0; m.firstRow < p.C.Rows; m.firstRow += blockRows {
		m.rows = min(blockRows, p.C.Rows-m.firstRow)
		if size := roundUp(m.rows, tileRows) * m.depth; len(m.packedA) < size {
			m.packedA = Alloc(size)
		}
		threads := m.pool.Threads()
		if m.rows*p.C.Cols*m.depth < serialWork {
			threads = 1
		}
		// Split by columns first, so that no two threads pack the same part of B.
		m.taskCols = min(blockCols, roundUp(ceilDiv(p.C.Cols, threads), m.set.right.width))
		across := ceilDiv(p.C.Cols, m.taskCols)
		m.taskRows = roundUp(ceilDiv(m.rows, ceilDiv(threads, across)), tileRows)
		m.pool.Run(ceilDiv(m.rows, packRows)*ceilDiv(m.depth, blockDepth), m.packJob)
		m.pool.Run(ceilDiv(m.rows, m.taskRows)*across, m.blockJob)
	}
}

// panelsOfA returns the packed panels from a row on, for the block that starts at a step of depth.
func (m *Multiplier) panelsOfA(row, step int) []float32 {
	return m.packedA[step*roundUp(m.rows, tileRows)+row*min(blockDepth, m.depth-step):]
}

func (m *Multiplier) packA(task, _ int) {
	down := ceilDiv(m.rows, packRows)
	row, step := task%down*packRows, task/down*blockDepth
	m.set.left.pack(m.panelsOfA(row, step), m.a.from(m.firstRow+row, step), min(packRows, m.rows-row), min(blockDepth, m.depth-step))
}

// multiplyBlock computes one task's rows and columns of C.
func (m *Multiplier) multiplyBlock(task, thread int) {
	p, space, width := &m.product, &m.spaces[thread], m.set.right.width
	across := ceilDiv(p.C.Cols, m.taskCols)
	top, left := task/across*m.taskRows, task%across*m.taskCols
	bottom, cols := min(top+m.taskRows, m.rows), min(m.taskCols, p.C.Cols-left)
	for step := 0; step < m.depth; step += blockDepth {
		depth := min(blockDepth, m.depth-step)
		first, last := step == 0, step+depth == m.depth
		m.set.right.pack(space.packedB, m.b.from(left, step), cols, depth)
		nextB := m.nextBlockOfB(left, step)
		for row := top; row < bottom; row += tileRows {
			t := tile{
				depth: depth, a: &m.panelsOfA(row, step)[0], first: first, last: last,
				row: m.firstRow + row, rows: min(tileRows, bottom-row),
			}
			for col := 0; col < cols; col += width {
				nextB.fetchRow(m.set)
				if last {
					m.fetchForThen(&t, left, cols, col/width)
				}
				t.b, t.col, t.cols = &space.packedB[col*depth], left+col, min(width, cols-col)
				m.multiplyTile(&t, space)
			}
			if last && p.Then != nil {
				for i := range t.rows {
					p.Then(t.row+i, left, cols)
				}
			}
		}
	}
}

// tile is one call of the tile kernel: rows×cols of C at (row, col), over one block of depth.
type tile struct {
	a, b                        *float32
	depth, row, col, rows, cols int
	first, last                 bool
}

func (m *Multiplier) multiplyTile(t *tile, space *workspace) {
	p, width := &m.product, m.set.right.width
	c := p.C.Data[t.row*p.C.Stride+t.col:]
	start, startStride := c, p.C.Stride
	if t.first {
		start, startStride = zeros[:], 0
		if p.Bias != nil {
			start = p.Bias[t.col:]
		}
	}
	floor := float32(math.Inf(-1))
	if t.last && p.ReLU {
		floor = 0
	}
	if t.rows == tileRows && t.cols == width {
		m.set.tile(t.depth, t.a, t.b, &c[0], p.C.Stride, &start[0], startStride, floor)
		return
	}
	// A tile that hangs over the edge of C goes through a whole one.
	edge := space.edge[:]
	for i := range t.rows {
		copy(edge[i*width:], start[i*startStride:][:t.cols])
	}
	m.set.tile(t.depth, t.a, t.b, &edge[0], width, &edge[0], width, floor)
	for i := range t.rows {
		copy(c[i*p.C.Stride:][:t.cols], edge[i*width:])
	}
}

// upcoming is memory to bring into cache a row at a time, behind the arithmetic.
type upcoming Matrix

func (u *upcoming) fetchRow(set *Set) {
	if u.Rows > 0 {
		u.Rows--
		set.prefetch(u.Data[u.Rows*u.Stride:][:u.Cols])
	}
}

// nextBlockOfB guesses the block that this thread packs after the one at (col, step).
func (m *Multiplier) nextBlockOfB(col, step int) upcoming {
	p := &m.product
	if step += blockDepth; step >= m.depth {
		col, step = col+m.taskCols*m.pool.Threads(), 0
	}
	if col >= p.C.Cols {
		return upcoming{}
	}
	rows, cols := min(blockDepth, m.depth-step), min(m.taskCols, p.C.Cols-col)
	if p.TransB {
		rows, cols = cols, rows
	}
	return upcoming{m.b.from(col, step).data, rows, cols, p.B.Stride}
}

// fetchForThen prefetches the share of one tile, by its number in the row of tiles, of what Then reads.
func (m *Multiplier) fetchForThen(t *tile, left, cols, number int) {
	for i := number; i < t.rows; i += ceilDiv(cols, m.set.right.width) {
		for j := range m.product.ThenReads {
			m.set.prefetch(m.product.ThenReads[j].Row(t.row + i)[left:][:cols])
		}
	}
}

// Alloc returns zeros that start on a cache line.
func Alloc(size int) []float32 {
	const line = 16
	data := make([]float32, size+line-1)
	skip := -int(uintptr(unsafe.Pointer(&data[0]))/4) & (line - 1)
	return data[skip:][:size:size]
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, multiple int) int { return ceilDiv(a, multiple) * multiple }
