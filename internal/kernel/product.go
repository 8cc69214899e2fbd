package kernel

import "github.com/facetclust/facet/internal/matrix"

// Matrix is a row-major window on a slice.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Whole returns the window on all of m.
func Whole(m matrix.Dense) Matrix { return Matrix{m.Data, m.Rows, m.Cols, m.Cols} }

// Row returns row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Product describes C = A·B + Bias, then max(0, C) if ReLU is set. No dimension may be 0.
type Product struct {
	C, A, B        Matrix
	TransA, TransB bool
	// Bias has an element for each column of C, or is nil.
	Bias []float32
	ReLU bool
	// SparseA and SparseB say that about half of an operand is zeros, which may be skipped.
	SparseA, SparseB bool
	// Then, if set, takes each part of a row of the result while it is in cache, and C is only working memory.
	// ThenReads lists the matrices, shaped like C, to bring into cache for it.
	Then      func(row, col int, values []float32)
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
	blockRows   = 342 * tileRows
	// keptBlocks bounds the packed blocks of A that a thread keeps for its next task.
	keptBlocks = 16
	// serialWork is the number of multiplications below which threads cost more than they save.
	serialWork = 1 << 19
)

var zeros [maxTileCols]float32

// Multiplier computes products, and keeps their working memory between them. It is
// not safe for concurrent use.
type Multiplier struct {
	set    *Set
	pool   *Pool
	spaces []workspace
	// The jobs are bound once, since binding a method allocates.
	denseJob, sparseJob func(task, thread int)

	// The product under way, its number, and the part of C in one task.
	product                   Product
	a, b                      operand
	rows, cols, depth, number int
	taskRows, taskCols        int
	// swapped says that the tasks compute Cᵀ = Bᵀ·Aᵀ, since only the left operand can be sparse.
	swapped bool
}

// workspace is one thread's memory. Threads pack their own copies of A: that costs
// less than sharing one between cores that have no cache in common.
type workspace struct {
	packedA       [keptBlocks]packedBlock
	packedB, sums []float32
	edge          [tileRows * maxTileCols]float32
}

type packedBlock struct {
	panels []float32
	lists  [blockDepth / sparseSide]entryList
	// The number of the product that it belongs to, and its place in that.
	number, row, step int
}

// NewMultiplier returns a multiplier that runs on a pool.
func (s *Set) NewMultiplier(pool *Pool) *Multiplier {
	m := &Multiplier{set: s, pool: pool, spaces: make([]workspace, pool.Threads())}
	for i := range m.spaces {
		m.spaces[i].packedB = Alloc(blockDepth * blockCols)
	}
	m.denseJob, m.sparseJob = m.multiplyDense, m.multiplySparse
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
	m.number++
	m.rows, m.cols = p.C.Rows, p.C.Cols
	// Listing entries pays only if each is used for a whole panel.
	worthListing := func(uses int) bool { return m.set.sparse != nil && uses >= sparseSide && m.depth >= sparseSide }
	m.swapped = p.SparseB && worthListing(m.rows)
	if m.swapped {
		m.a, m.b, m.rows, m.cols = m.b, m.a, m.cols, m.rows
	}

	threads := m.pool.Threads()
	if m.rows*m.cols*m.depth < serialWork {
		threads = 1
	}
	// Split by columns where there are enough, so that no two threads pack the same part of B.
	job := m.denseJob
	m.taskCols = min(blockCols, roundUp(max(ceilDiv(m.cols, threads), blockCols/2), m.set.right.width))
	if m.swapped || p.SparseA && worthListing(m.cols) {
		job, m.taskCols = m.sparseJob, sparseSide
	}
	across := ceilDiv(m.cols, m.taskCols)
	m.taskRows = min(blockRows, roundUp(ceilDiv(m.rows, ceilDiv(threads, across)), tileRows))
	m.pool.Run(ceilDiv(m.rows, m.taskRows)*across, job)
}

// part returns the place and the size of a task's part of the result.
func (m *Multiplier) part(task int) (top, left, rows, cols int) {
	across := ceilDiv(m.cols, m.taskCols)
	top, left = task/across*m.taskRows, task%across*m.taskCols
	return top, left, min(m.taskRows, m.rows-top), min(m.taskCols, m.cols-left)
}

// blockOfA returns the place for the block of A at (row, step), and whether an
// earlier task has packed it there. If not, the caller must.
func (m *Multiplier) blockOfA(space *workspace, row, step int) (block *packedBlock, packed bool) {
	block = &space.packedA[step/blockDepth%keptBlocks]
	packed = block.number == m.number && block.row == row && block.step == step
	block.number, block.row, block.step = m.number, row, step
	return block, packed
}

// upcoming is memory to bring into cache bit by bit, behind the arithmetic.
type upcoming Matrix

// fetch prefetches whole rows, of at least the given number of elements together.
func (u *upcoming) fetch(set *Set, elements int) {
	for ; u.Rows > 0 && elements > 0; elements -= u.Cols {
		u.Rows--
		set.Prefetch(u.Data[u.Rows*u.Stride:][:u.Cols])
	}
}

// nextBlockOfB guesses the block that this thread packs after the one at (col, step).
func (m *Multiplier) nextBlockOfB(col, step int) upcoming {
	if step += blockDepth; step >= m.depth {
		col, step = col+m.taskCols, 0
	}
	if col >= m.cols {
		return upcoming{}
	}
	b, depth, cols := m.b.from(col, step), min(blockDepth, m.depth-step), min(m.taskCols, m.cols-col)
	if b.lineStride == 1 {
		return upcoming{b.data, depth, cols, b.depthStride}
	}
	return upcoming{b.data, cols, depth, b.lineStride}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, multiple int) int { return ceilDiv(a, multiple) * multiple }
