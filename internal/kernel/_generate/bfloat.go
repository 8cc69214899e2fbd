package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A slab is 32 lines by 32 steps of depth in bfloat16, in two halves of 16 rows of 64 bytes. Package kernel defines it.
const (
	slabSide  = 32
	halfRows  = 16
	rowBytes  = 64
	halfBytes = halfRows * rowBytes
	slabBytes = 2 * halfBytes
)

// slabPackers writes the four kernels that round and pack in one pass.
func slabPackers() {
	interleave := GLOBL("interleave_halves", RODATA|NOPTR)
	for lane := range avx512.lanes {
		DATA(4*lane, U32(lane|(lane+avx512.lanes)<<16))
	}
	ofLines := func(source slabSource, _ int) vector {
		pairs := narrowed(source.load(0), source.load(1))
		source.nextRow()
		return pairs
	}
	ofSteps := func(source slabSource, half int) vector {
		even := source.load(half)
		source.nextRow()
		odd := source.load(half)
		source.nextRow()
		order := ZMM()
		VMOVDQU32(interleave, order)
		return avx512.apply(VPERMW, order, narrowed(even, odd))
	}
	slabPacker("leftOfLines", ofLines, false, false)
	slabPacker("leftOfSteps", ofSteps, true, true)
	slabPacker("rightOfLines", ofLines, false, true)
	slabPacker("rightOfSteps", ofSteps, true, false)
}

// slabSource walks down 32 columns of a matrix. Each 16 have a mask.
type slabSource struct {
	row, stride reg.Register
	masks       [2]reg.Register
}

func (s slabSource) load(half int) vector {
	out := ZMM()
	VMOVUPS_Z(Mem{Base: s.row, Disp: half * rowBytes}, s.masks[half], out)
	return out
}

func (s slabSource) nextRow() { ADDQ(s.stride, s.row) }

func narrowed(low, high vector) vector {
	out := ZMM()
	VMOVAPS(low, reg.Z0)
	VMOVAPS(high, reg.Z1)
	narrow(reg.Z0, reg.Z1, reg.Z0)
	VMOVAPS(reg.Z0, out)
	return out
}

// slabPacker writes a kernel that makes each half of a slab from 16 vectors of pairs.
// If sideBySide is set, both halves start at the source's first row.
func slabPacker(name string, pairs func(source slabSource, half int) vector, sideBySide, transpose bool) {
	avx512.function(name, "func(dst, src *float32, srcStride, dstStride, cols int)")
	dst, dstStride := Load(Param("dst"), GP64()), bytesOf("dstStride")
	src, left := Load(Param("src"), GP64()), Load(Param("cols"), GP64())
	source := slabSource{row: GP64(), stride: bytesOf("srcStride")}
	Label("slab")
	for half := range source.masks {
		source.masks[half] = avx512.firstLanes(left)
		SUBQ(U8(avx512.lanes), left)
	}
	for half := range 2 {
		if half == 0 || sideBySide {
			MOVQ(src, source.row)
		}
		rows := make([]vector, halfRows)
		for i := range rows {
			rows[i] = pairs(source, half)
		}
		if transpose {
			rows = transposed(rows)
		}
		for i, row := range rows {
			VMOVUPS(row, Mem{Base: dst, Disp: half*halfBytes + i*rowBytes})
		}
	}
	ADDQ(U32(4*slabSide), src)
	ADDQ(dstStride, dst)
	TESTQ(left, left)
	JG(LabelRef("slab"))
	finish()
}

// transposed returns the columns of 16 vectors.
func transposed(rows []vector) []vector {
	quarters := func(pick U8) func(...Op) {
		return func(operands ...Op) { VSHUFF32X4(append([]Op{pick}, operands...)...) }
	}
	evens, odds := quarters(0b10001000), quarters(0b11011101)
	for _, stage := range []struct {
		apart     int
		low, high func(...Op)
	}{{1, VUNPCKLPS, VUNPCKHPS}, {2, VUNPCKLPD, VUNPCKHPD}, {4, evens, odds}, {8, evens, odds}} {
		for i := range rows {
			if j := i + stage.apart; i&stage.apart == 0 {
				rows[i], rows[j] = avx512.apply(stage.low, rows[i], rows[j]), avx512.apply(stage.high, rows[i], rows[j])
			}
		}
	}
	// The first two stages leave the middle two of each four in each other's place.
	for i := 1; i < len(rows); i += 4 {
		rows[i], rows[i+1] = rows[i+1], rows[i]
	}
	return rows
}

// round takes each element to the nearest bfloat16, and a tie to the even one.
func round() {
	const unordered, quiet = 0x03, 0x00400000
	avx2.function("round", "func(dst, a []float32)")
	avx2.mapping(func(l lanes) vector {
		x := l.load("a")
		odd := avx2.apply(VANDPS, avx2.apply(VPSRLD, x, U8(16)), bits(1))
		carried := avx2.apply(VPADDD, avx2.apply(VPADDD, x, bits(0x7fff)), odd)
		return avx2.apply(VANDPS, avx2.choose(x, unordered, x, avx2.apply(VORPS, x, bits(quiet)), carried), bits(0xffff0000))
	}, "a")
}
