package kernel

import "math"

// multiplyDense computes one task's rows and columns of C.
func (m *Multiplier) multiplyDense(task, thread int) {
	p, space, width := &m.product, &m.spaces[thread], m.set.right.width
	top, left, rows, cols := m.part(task)
	var sums Matrix
	if p.Then == nil {
		sums = p.C.window(top, left, rows, cols)
	} else {
		sums = space.sumsFor(rows, cols, blockCols)
	}
	for step := 0; step < m.depth; step += blockDepth {
		depth := min(blockDepth, m.depth-step)
		first, last := step == 0, step+depth == m.depth
		a, packed := m.blockOfA(space, top, step)
		if !packed {
			if size := roundUp(rows, tileRows) * depth; len(a.panels) < size {
				a.panels = Alloc(size)
			}
			m.packBlock(&m.set.left, a.panels, m.block(space, &m.a, top, step, rows, depth), rows, depth)
		}
		m.packBlock(&m.set.right, space.packedB, m.block(space, &m.b, left, step, cols, depth), cols, depth)
		m.queueNextB(&space.ahead, left, step)
		space.ahead.spread(ceilDiv(rows, tileRows) * ceilDiv(cols, width))
		for row := 0; row < rows; row += tileRows {
			t := tile{
				depth: depth, a: &a.panels[row*depth], first: first, last: last,
				row: top + row, rows: min(tileRows, rows-row), cStride: sums.Stride,
			}
			c := sums.Data[row*sums.Stride:]
			if first && last && p.Then != nil {
				c = sums.Data // These rows are handed on at once, so the next can take their place in the cache.
			}
			for col := 0; col < cols; col += width {
				space.ahead.fetch(m.set)
				if last {
					m.fetchTouched(&t, left, cols, col/width)
				}
				t.b, t.c, t.col, t.cols = &space.packedB[col*depth], c[col:], left+col, min(width, cols-col)
				m.multiplyTile(&t, space)
			}
			if last && p.Then != nil {
				for i := range t.rows {
					p.Then(t.row+i, left, c[i*sums.Stride:][:cols])
				}
			}
		}
	}
	m.endTask(left, cols, thread)
}

// tile is one call of the tile kernel: rows×cols of C at (row, col), over one block of depth.
type tile struct {
	a, b                                 *float32
	c                                    []float32
	cStride, depth, row, col, rows, cols int
	first, last                          bool
}

func (m *Multiplier) multiplyTile(t *tile, space *workspace) {
	p, width, c := &m.product, m.set.right.width, t.c
	start, startStride := c, t.cStride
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
		m.set.tile(t.depth, t.a, t.b, &c[0], t.cStride, &start[0], startStride, floor)
		return
	}
	// A tile that hangs over the edge of C goes through a whole one.
	edge := space.edge[:]
	for i := range t.rows {
		copy(edge[i*width:], start[i*startStride:][:t.cols])
	}
	m.set.tile(t.depth, t.a, t.b, &edge[0], width, &edge[0], width, floor)
	for i := range t.rows {
		copy(c[i*t.cStride:][:t.cols], edge[i*width:])
	}
}

// fetchTouched prefetches the share of one tile, by its number in the row of tiles, of what Then or After touches.
func (m *Multiplier) fetchTouched(t *tile, left, cols, number int) {
	for i := number; i < t.rows; i += ceilDiv(cols, m.set.right.width) {
		for j := range m.product.Touched {
			m.set.Prefetch(m.product.Touched[j].Row(t.row + i)[left:][:cols])
		}
	}
}
