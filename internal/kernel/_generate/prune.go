package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sourceLanes returns a table that has, for each bit of each byte, the number of set bits
// below it, or −1 if it is clear.
func sourceLanes() Mem {
	table := GLOBL("source_lanes", RODATA|NOPTR)
	for mask := range 256 {
		var lanes, below uint64
		for lane := range 8 {
			source := uint64(0xff)
			if mask>>lane&1 == 1 {
				source = below
				below++
			}
			lanes |= source << (8 * lane)
		}
		DATA(8*mask, U64(lanes))
	}
	return table
}

// eachMask writes a kernel that moves a vector at a time, between whole rows and small ones. A mask has a bit for each lane.
func (s isa) eachMask(name string, move func(whole, small Mem, mask reg.GPVirtual)) {
	s.function(name, "func(whole *float32, wholeStride, cols int, rows []int32, small *float32, smallStride int, masks []uint16)")
	rows, rowsLeft, smallRow := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64()), Load(Param("small"), GP64())
	wholeStride, smallStride := bytesOf("wholeStride"), bytesOf("smallStride")
	Label("row")
	whole, small, mask := GP64(), GP64(), GP64()
	MOVLQSX(Mem{Base: rows}, whole)
	IMULQ(wholeStride, whole)
	ADDQ(Load(Param("whole"), GP64()), whole)
	MOVQ(smallRow, small)
	masks, left := Load(Param("masks").Base(), GP64()), Load(Param("cols"), GP64())
	Label("next")
	if s == avx512 {
		MOVWQZX(Mem{Base: masks}, mask)
	} else {
		MOVBQZX(Mem{Base: masks}, mask)
	}
	move(Mem{Base: whole}, Mem{Base: small}, mask)
	POPCNTQ(mask, mask)
	LEAQ(Mem{Base: small, Index: mask, Scale: 4}, small)
	ADDQ(U8(4*s.lanes), whole)
	ADDQ(U8(s.lanes/8), masks)
	SUBQ(U8(s.lanes), left)
	JNZ(LabelRef("next"))
	ADDQ(U8(4), rows)
	ADDQ(smallStride, smallRow)
	DECQ(rowsLeft)
	JNZ(LabelRef("row"))
	finish()
}

// orderOf looks up the order of AVX2's lanes for a mask.
func orderOf(lanesOf Mem, mask reg.Register) vector {
	table, order := GP64(), YMM()
	LEAQ(lanesOf, table)
	VPMOVSXBD(Mem{Base: table, Index: mask, Scale: 8}, order)
	return order
}

// masked moves a vector of AVX-512 through an instruction. Zen 4 is slow if that writes to memory itself.
func masked(instruction func(from, mask, to Op), from, to Mem, bits reg.GPVirtual) {
	mask, values := K(), ZMM()
	KMOVW(bits.As32(), mask)
	VMOVUPS(from, values)
	instruction(values, mask, values)
	VMOVUPS(values, to)
}

func pruning(setLanes Mem) {
	for _, s := range []isa{avx2, avx512} {
		s.function("or", "func(dst, a []float32)")
		s.mapping(func(l lanes) vector { return s.apply(VORPS, l.load("dst"), l.load("a")) }, "a")
	}
	avx2.eachMask("pick", func(whole, small Mem, mask reg.GPVirtual) {
		VMOVUPS(avx2.apply(VPERMPS, orderOf(setLanes, mask), whole), small)
	})
	sources := sourceLanes()
	avx2.eachMask("place", func(whole, small Mem, mask reg.GPVirtual) {
		order := orderOf(sources, mask)
		dropped := avx2.apply(VPSRAD, order, U8(31))
		VMOVUPS(avx2.apply(VANDNPS, dropped, avx2.apply(VPERMPS, order, small)), whole)
	})
	avx512.eachMask("pick", func(whole, small Mem, mask reg.GPVirtual) { masked(VCOMPRESSPS_Z, whole, small, mask) })
	avx512.eachMask("place", func(whole, small Mem, mask reg.GPVirtual) { masked(VEXPANDPS_Z, small, whole, mask) })
}
