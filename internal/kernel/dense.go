package kernel

import "math"

// multiplyDense computes one task's rows and columns of C.
func (m *Multiplier) multiplyDense(task, thread int) {
	p, space, width := &m.product, &m.spaces[thread], m.set.right.width
	top, left, rows, cols := m.part(task)
	for step := 0; step < m.depth; step += blockDepth {
		depth := min(blockDepth, m.depth-step)
		first, last := step == 0, step+depth == m.depth
		a, packed := m.blockOfA(space, top, step)
		if !packed {
			if size := roundUp(rows, tileRows) * depth; len(a.panels) < size {
				a.panels = Alloc(size)
			}
			m.set.left.pack(a.panels, m.a.from(top, step), rows, depth)
		}
		m.set.right.pack(space.packedB, m.b.from(left, step), cols, depth)
		nextB := m.nextBlockOfB(left, step)
		for row := 0; row < rows; row += tileRows {
			t := tile{
				depth: depth, a: &a.panels[row*depth], first: first, last: last,
				row: top + row, rows: min(tileRows, rows-row),
			}
			for col := 0; col < cols; col += width {
				nextB.fetch(m.set, blockCols)
				if last {
					m.fetchForThen(&t, left, cols, col/width)
				}
				t.b, t.col, t.cols = &space.packedB[col*depth], left+col, min(width, cols-col)
				m.multiplyTile(&t, space)
			}
			if last && p.Then != nil {
				for i := range t.rows {
					p.Then(t.row+i, left, p.C.Row(t.row + i)[left:][:cols])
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

// fetchForThen prefetches the share of one tile, by its number in the row of tiles, of what Then reads.
func (m *Multiplier) fetchForThen(t *tile, left, cols, number int) {
	for i := number; i < t.rows; i += ceilDiv(cols, m.set.right.width) {
		for j := range m.product.ThenReads {
			m.set.Prefetch(m.product.ThenReads[j].Row(t.row + i)[left:][:cols])
		}
	}
}
