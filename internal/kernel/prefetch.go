package kernel

import "unsafe"

// prefetcher brings matrices into cache bit by bit, behind the arithmetic. Many
// lines at once would stall the core, which can wait for only a few.
type prefetcher struct {
	queue []queued
	// next is the matrix under way, and row the next of its rows.
	next, row int
	// Each call of fetch earns share elements, and a row costs its length.
	share, credit int
	// runs is the queue as a square kernel takes it, with each runs for a slab.
	runs []uintptr
	each int
}

// queued is a matrix, or only the listed rows of it, which Rows then counts.
type queued struct {
	Matrix
	listed []int32
}

func (q *queued) row(i int) []float32 {
	if q.listed != nil {
		i = int(q.listed[i])
	}
	return q.Row(i)
}

func (p *prefetcher) reset() { *p = prefetcher{queue: p.queue[:0], runs: p.runs[:0]} }

func (p *prefetcher) add(m Matrix, listed []int32) { p.queue = append(p.queue, queued{m, listed}) }

// spread shares out the queue over a number of calls of fetch.
func (p *prefetcher) spread(calls int) {
	elements := 0
	for _, m := range p.queue {
		elements += m.Rows * m.Cols
	}
	p.share = ceilDiv(elements, calls)
}

func (p *prefetcher) fetch(set *Set) {
	for p.credit += p.share; p.credit > 0 && p.next < len(p.queue); {
		m := &p.queue[p.next]
		set.Prefetch(m.row(p.row))
		p.credit -= m.Cols
		if p.row++; p.row == m.Rows {
			p.next, p.row = p.next+1, 0
		}
	}
}

// runLength is the number of elements that a square kernel prefetches from each address.
const runLength = 8 * cacheLine

// list shares out the queue over a number of slabs. The runs stand in for fetch.
func (p *prefetcher) list(slabs int) {
	runs := p.runs
	for i := range p.queue {
		m := &p.queue[i]
		for row := range m.Rows {
			first := uintptr(unsafe.Pointer(&m.row(row)[0]))
			for run := first; run < first+4*uintptr(m.Cols); run += 4 * runLength {
				runs = append(runs, run)
			}
		}
	}
	p.each = ceilDiv(len(runs), slabs)
	for len(runs) < p.each*slabs {
		runs = append(runs, runs[len(runs)-1])
	}
	p.runs = runs
}

// take returns the next runs, for a number of slabs.
func (p *prefetcher) take(slabs int) (runs *uintptr, each int) {
	runs = unsafe.SliceData(p.runs[p.next:])
	p.next += p.each * slabs
	return runs, p.each
}

// queueNextB starts a queue with the block of B that this thread probably packs after the one at (col, step).
func (m *Multiplier) queueNextB(ahead *prefetcher, col, step int) {
	ahead.reset()
	if step += m.blockSteps; step >= m.depth {
		col, step = col+m.taskCols, 0
	}
	cols, depth := min(m.taskCols, m.cols-col), min(m.blockSteps, m.depth-step)
	switch {
	case cols <= 0:
	case m.b.lines == nil:
		ahead.add(m.b.from(col, step).matrix(cols, depth), nil)
	default:
		whole, rows, across, from, count := m.b.inMemory(col, step, cols, depth)
		first, last := int(across.kept[from]), int(across.kept[from+count-1])
		ahead.add(whole.window(0, first, len(rows), last+1-first), rows)
	}
}
