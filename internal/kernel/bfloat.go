package kernel

import (
	"math"
	"unsafe"
)

// A bfloat16 is the high half of a float32. A set with slabKernels packs two steps of depth
// into each element, and multiplies both at once. Any other set rounds its float32 panels,
// which gives the same products and is no faster than float32.

// A slab is slabSide lines by slabSide steps of an operand, in pairs of steps, with the earlier in the low
// half. A left one, of A, has a row of 16 pairs for each line. A right one, of B, is in two halves of
// 16 lines, each of which has a row for each pair. So half of a slab is one of AMX's tiles.
const (
	slabSide = 32
	halfSide = slabSide / 2
	slabSize = slabSide * halfSide
)

func leftPlace(line, pair int) int { return line*halfSide + pair }

func rightPlace(line, pair int) int { return line/halfSide*slabSize/2 + pair*halfSide + line%halfSide }

// slabPacker rounds and packs slabSide rows of src, and count columns, into slabs that
// lie dstStride apart. It pads the last with zeros.
type slabPacker struct {
	// ofLines is for a source whose rows are lines, and ofSteps for one whose rows are steps.
	ofLines, ofSteps packKernel
}

// squareKernel sets slabSide×slabSide of c to the product of two panels of slabs, or adds that to it if
// resume is set. For each slab it also prefetches the runs at each more of the addresses in ahead.
type squareKernel func(slabs int, a, b, c *float32, cStride int, resume bool, ahead *uintptr, each int)

type slabKernels struct {
	left, right slabPacker
	square      squareKernel
	// A thread calls begin before square, and end afterwards. It must stay locked to its goroutine between them.
	begin, end func()
	// cost is that of a multiplication, in the units of adapt.go.
	cost float64
}

var portableSlabs = &slabKernels{
	left:   slabPacker{packSlabsGo(leftPlace, true), packSlabsGo(leftPlace, false)},
	right:  slabPacker{packSlabsGo(rightPlace, true), packSlabsGo(rightPlace, false)},
	square: squareGo, begin: func() {}, end: func() {}, cost: 1,
}

// packBlock packs the first lines×depth of src in float32, rounded if the product asks for that.
func (m *Multiplier) packBlock(p *packer, dst []float32, src operand, lines, depth int) {
	p.pack(dst, src, lines, depth)
	if m.product.BF16 {
		round := m.set.round
		if round == nil {
			round = roundGo
		}
		round(dst[:roundUp(lines, p.width)*depth], dst)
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

func slabAt(first *float32, offset int) *[slabSize]uint32 {
	return (*[slabSize]uint32)(unsafe.Add(unsafe.Pointer(first), 4*offset))
}

func packSlabsGo(place func(line, pair int) int, rowsAreLines bool) packKernel {
	return func(dst, src *float32, srcStride, dstStride, count int) {
		for i := range ceilDiv(count, slabSide) {
			clear(slabAt(dst, i*dstStride)[:])
		}
		for row := range slabSide {
			for col, x := range bandRow(src, row, srcStride, count) {
				line, step := col%slabSide, row
				if rowsAreLines {
					line, step = step, line
				}
				slabAt(dst, col/slabSide*dstStride)[place(line, step/2)] |= toBF16(x) >> (16 - step%2*16)
			}
		}
	}
}

// squareGo adds the products one by one. Native kernels group them otherwise, and so round a little differently.
func squareGo(slabs int, a, b, c *float32, cStride int, resume bool, _ *uintptr, _ int) {
	const high = 0xffff0000
	for row := range slabSide {
		sums := bandRow(c, row, cStride, slabSide)
		if !resume {
			clear(sums)
		}
		for i := range slabs {
			left, right := slabAt(a, i*slabSize), slabAt(b, i*slabSize)
			for pair, x := range left[leftPlace(row, 0):][:halfSide] {
				early, late := math.Float32frombits(x<<16), math.Float32frombits(x&high)
				for first := 0; first < slabSide; first += halfSide {
					for col, y := range right[rightPlace(first, pair):][:halfSide] {
						sums[first+col] = sums[first+col] + early*math.Float32frombits(y<<16) + late*math.Float32frombits(y&high)
					}
				}
			}
		}
	}
}
