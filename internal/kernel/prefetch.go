package kernel

import "unsafe"

// prefetcher brings matrices into cache bit by bit, behind the arithmetic. Many
// lines at once would stall the core, which can wait for only a few.
type prefetcher struct {
	queue []Matrix
	// next is the matrix under way, whose rows are dropped as they are fetched.
	next int
	// Each call of fetch earns share elements, and a row costs its length.
	share, credit int
	// runs is the queue as a square kernel takes it, with each runs for a slab.
	runs []uintptr
	each int
}

func (p *prefetcher) reset() { *p = prefetcher{queue: p.queue[:0], runs: p.runs[:0]} }

func (p *prefetcher) add(m Matrix) { p.queue = append(p.queue, m) }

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
		set.Prefetch(m.Data[:m.Cols])
		p.credit -= m.Cols
		if m.Rows--; m.Rows == 0 {
			p.next++
		} else {
			m.Data = m.Data[m.Stride:]
		}
	}
}

// runLength is the number of elements that a square kernel prefetches from each address.
const runLength = 8 * cacheLine

// list shares out the queue over a number of slabs. The runs stand in for fetch.
func (p *prefetcher) list(slabs int) {
	for _, m := range p.queue {
		for row := range m.Rows {
			for col := 0; col < m.Cols; col += runLength {
				p.runs = append(p.runs, uintptr(unsafe.Pointer(&m.Data[row*m.Stride+col])))
			}
		}
	}
	p.each = ceilDiv(len(p.runs), slabs)
	for len(p.runs) < p.each*slabs {
		p.runs = append(p.runs, p.runs[len(p.runs)-1])
	}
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
	if col < m.cols {
		ahead.add(m.b.from(col, step).matrix(min(m.taskCols, m.cols-col), min(m.blockSteps, m.depth-step)))
	}
}
