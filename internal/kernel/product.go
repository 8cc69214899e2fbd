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

// window returns the rows×cols part of m that starts at (row, col).
func (m *Matrix) window(row, col, rows, cols int) Matrix {
	return Matrix{m.Data[row*m.Stride+col:], rows, cols, m.Stride}
}

// Product describes C = A·B + Bias, then max(0, C) if ReLU is set. No dimension may be 0.
type Product struct {
	C, A, B        Matrix
	TransA, TransB bool
	// Bias has an element for each column of C, or is nil.
	Bias []float32
	ReLU bool
	// BF16 rounds A and B to bfloat16. The sums stay in float32.
	BF16 bool
	// SparseA and SparseB say that half of an operand or more is zeros, which may be skipped.
	SparseA, SparseB bool
	// Mask, if set, is shaped like C. Where it is zero C will not be used,
	// and MultiplyAdaptively may set it to zero.
	Mask Matrix

	// Then, if set, takes each part of a row of the result while it is in cache, and C needs no Data.
	Then func(row, col int, values []float32)
	// After, if set, is called on each strip of C's columns once it is complete, and
	// where possible while it is in cache. A strip starts at a multiple of 64.
	After func(from, to, thread int)
	// Touched lists matrices, shaped like C, to bring into cache for Then or After.
	Touched []Matrix
}

func (p *Product) operands() (a, b operand, depth int) {
	a, b, depth = operand{p.A.Data, p.A.Stride, 1}, operand{p.B.Data, 1, p.B.Stride}, p.A.Cols
	if p.TransA {
		a, depth = a.transposed(), p.A.Rows
	}
	if p.TransB {
		b = b.transposed()
	}
	return a, b, depth
}

// StripCols is the most columns in a strip, for work that runs down columns.
const StripCols = blockCols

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

var zeros [blockCols]float32

// Multiplier computes products, and keeps their working memory between them. It is
// not safe for concurrent use.
type Multiplier struct {
	set    *Set
	pool   *Pool
	spaces []workspace
	pruner pruner
	// The jobs are bound once, since binding a method allocates.
	denseJob, sparseJob, slabJob, afterJob func(task, thread int)

	// The product under way, its number, and the part of C in one task.
	product                   Product
	a, b                      source
	rows, cols, depth, number int
	taskRows, taskCols        int
	// swapped says that the tasks compute Cᵀ = Bᵀ·Aᵀ, since only the left operand can be sparse.
	swapped bool
	// blockSteps is the depth of a block.
	blockSteps int
	// wholeStrips says that a task computes whole columns of C, and so can call After itself.
	wholeStrips bool
	// downFirst says that one task after another keeps to the same columns, and not to the same rows.
	downFirst bool
}

// workspace is one thread's memory. Threads pack their own copies of A: that costs
// less than sharing one between cores that have no cache in common.
type workspace struct {
	packedA                       [keptBlocks]packedBlock
	slabsOfA, slabsOfB            keptPanels
	packedB, sums, padded, picked []float32
	masks                         []uint16
	edge                          [tileRows * maxTileCols]float32
	ahead                         prefetcher
	columns                       *Columns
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
		m.spaces[i].packedB, m.spaces[i].columns = Alloc(blockDepth*blockCols), s.NewColumns()
	}
	m.denseJob, m.sparseJob, m.slabJob, m.afterJob = m.multiplyDense, m.multiplySparse, m.multiplySlabs, m.afterStrip
	m.pruner.bind(m)
	return m
}

// Rest discards the working memory, which the next product brings back as it needs.
func (m *Multiplier) Rest() {
	for i := range m.spaces {
		space := &m.spaces[i]
		Discard(space.sums)
		Discard(space.picked)
		Discard(space.slabsOfA.data)
		Discard(space.slabsOfB.data)
		for _, block := range &space.packedA {
			Discard(block.panels)
			for _, list := range block.lists {
				Discard(list.values)
			}
		}
	}
	Discard(m.pruner.memory)
}

// Multiply computes a product. Each element is summed in the same order, however
// the work is shared out and whichever rows stand beside it.
func (m *Multiplier) Multiply(p Product) {
	a, b, depth := p.operands()
	m.compute(p, source{operand: a}, source{operand: b}, depth)
}

func (m *Multiplier) compute(p Product, a, b source, depth int) {
	m.product, m.a, m.b, m.depth = p, a, b, depth
	m.number++
	m.rows, m.cols = p.C.Rows, p.C.Cols
	if m.inSlabs(&p) {
		m.splitForSlabs()
		m.runTasks(m.slabJob)
		return
	}
	m.blockSteps = blockDepth
	// Listing entries pays only if each is used for a whole panel.
	worthListing := func(uses int) bool {
		return m.set.sparse != nil && uses >= sparseSide && m.depth >= sparseSide
	}
	m.swapped = p.SparseB && worthListing(m.rows)
	if m.swapped {
		m.a, m.b, m.rows, m.cols = m.b, m.a, m.cols, m.rows
	}

	job := m.denseJob
	if m.swapped || p.SparseA && worthListing(m.cols) {
		job = m.sparseJob
		m.split(m.mostSparseRows(), sparseSide, 1)
	} else {
		m.split(blockRows, blockCols, tileRows)
	}
	m.runTasks(job)
}

func (m *Multiplier) runTasks(job func(task, thread int)) {
	m.pool.Run(ceilDiv(m.rows, m.taskRows)*ceilDiv(m.cols, m.taskCols), job)
	if !m.wholeStrips && m.product.After != nil {
		m.pool.Run(ceilDiv(m.product.C.Cols, StripCols), m.afterJob)
	}
}

func (m *Multiplier) inSlabs(p *Product) bool { return p.BF16 && m.set.slabs != nil }

// split sets the size of a task, within the given bounds.
func (m *Multiplier) split(mostRows, mostCols, rowMultiple int) {
	threads := m.pool.Threads()
	if m.rows*m.cols*m.depth < serialWork {
		threads = 1
	}
	// Split by columns where there are enough, so that no two threads pack the same part of B.
	m.taskCols = min(mostCols, roundUp(ceilDiv(m.cols, threads), maxTileCols))
	down := max(ceilDiv(threads, ceilDiv(m.cols, m.taskCols)), ceilDiv(m.rows, mostRows))
	m.taskRows = roundUp(ceilDiv(m.rows, down), rowMultiple)
	m.wholeStrips, m.downFirst = !m.swapped && m.taskRows >= m.rows, false
}

func (m *Multiplier) afterStrip(strip, thread int) {
	m.product.After(strip*StripCols, min((strip+1)*StripCols, m.product.C.Cols), thread)
}

// endTask calls After on a task's columns, if they are complete.
func (m *Multiplier) endTask(left, cols, thread int) {
	if m.product.After != nil && m.wholeStrips {
		m.product.After(left, left+cols, thread)
	}
}

// sumsFor returns a thread's own memory for sums.
func (w *workspace) sumsFor(rows, cols, stride int) Matrix {
	if len(w.sums) < rows*stride {
		w.sums = Alloc(rows * stride)
	}
	return Matrix{w.sums[:rows*stride], rows, cols, stride}
}

// part returns the place and the size of a task's part of the result.
func (m *Multiplier) part(task int) (top, left, rows, cols int) {
	across := ceilDiv(m.cols, m.taskCols)
	top, left = task/across*m.taskRows, task%across*m.taskCols
	if m.downFirst {
		down := ceilDiv(m.rows, m.taskRows)
		top, left = task%down*m.taskRows, task/down*m.taskCols
	}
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

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, multiple int) int { return ceilDiv(a, multiple) * multiple }
