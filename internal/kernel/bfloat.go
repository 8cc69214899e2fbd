package kernel

import (
	"math"
	"unsafe"
)

// A bfloat16 is the high half of a float32. A set with pairKernels packs two steps of depth
// into each element of a panel, and multiplies both at once. Any other set rounds its
// float32 panels, which gives the same products and is no faster than float32.

type pairKernels struct {
	// pair rounds a and b, and packs each two into an element of dst, with a's in the low half.
	pair func(dst, a, b []float32)
	// tile is the tile kernel for panels of pairs. Its depth counts pairs.
	tile tileKernel
}

// packBlock packs the first lines×depth of src in the product's precision.
func (m *Multiplier) packBlock(p *packer, space *workspace, dst []float32, src operand, lines, depth int) {
	if m.paired {
		m.packPairs(p, space, dst, src, lines, depth)
		return
	}
	p.pack(dst, src, lines, depth)
	if m.product.BF16 {
		round := m.set.round
		if round == nil {
			round = roundGo
		}
		round(dst[:roundUp(lines, p.width)*depth], dst)
	}
}

// packPairs pairs each step of the first half of the depth with one of the second. That suits
// either layout of src, and the pairs are then packed as if they were float32 values.
func (m *Multiplier) packPairs(p *packer, space *workspace, dst []float32, src operand, lines, depth int) {
	if space.pairs == nil {
		space.pairs = Alloc((blockCols + cacheLine) * (blockDepth + cacheLine))
	}
	// With an odd depth, the last step of the first half is paired with zeros.
	pair, half, whole := m.set.pairs.pair, ceilDiv(depth, 2), depth/2
	for line, chunk := 0, blockCols/p.width*p.width; line < lines; line += chunk {
		count, from := min(chunk, lines-line), src.from(line, 0)
		staged := operand{space.pairs, blockDepth + cacheLine, 1}
		if src.lineStride == 1 {
			staged = operand{space.pairs, 1, blockCols + cacheLine}
			for k := range half {
				partner := zeros[:]
				if k < whole {
					partner = from.from(0, half+k).data
				}
				pair(staged.from(0, k).data[:count], from.from(0, k).data, partner)
			}
		} else {
			for i := range count {
				pairs, steps := staged.from(i, 0).data, from.from(i, 0).data
				pair(pairs[:whole], steps, steps[half:])
				if whole < half {
					pair(pairs[whole:half], steps[whole:], zeros[:])
				}
			}
		}
		p.pack(dst[line*half:], staged, count, half)
	}
}

// toBF16 returns the bits of the nearest bfloat16, or the even one of two, in the high half.
// Native kernels may flush a denormal number instead.
func toBF16(x float32) uint32 {
	const high, quiet = 0xffff0000, 1 << 22
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		return bits&high | quiet
	}
	return (bits + 0x7fff + bits>>16&1) & high
}

func roundGo(dst, a []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(toBF16(a[i]))
	}
}

func pairGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(toBF16(b[i]) | toBF16(a[i])>>16)
	}
}

// pairTileGo unpacks the pairs in the order of VDPBF16PS, the high half first.
func pairTileGo(depth int, a, b, c *float32, cStride int, start *float32, startStride int, floor float32) {
	var as [2 * blockDepth * tileRows]float32
	var bs [2 * blockDepth * portableTileCols]float32
	unpair(as[:], unsafe.Slice(a, depth*tileRows), tileRows)
	unpair(bs[:], unsafe.Slice(b, depth*portableTileCols), portableTileCols)
	tileGo(2*depth, &as[0], &bs[0], c, cStride, start, startStride, floor)
}

func unpair(dst, pairs []float32, width int) {
	for ; len(pairs) > 0; dst, pairs = dst[2*width:], pairs[width:] {
		for i, pair := range pairs[:width] {
			bits := math.Float32bits(pair)
			dst[i], dst[width+i] = math.Float32frombits(bits&^0xffff), math.Float32frombits(bits<<16)
		}
	}
}
