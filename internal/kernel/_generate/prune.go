package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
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

// eachMask writes a kernel that moves a vector for each mask, between a whole row and a small one.
func eachMask(name string, lanesOf Mem, move func(whole, small Mem, order vector)) {
	avx2.function(name, "func(whole, small []float32, masks []uint8)")
	whole, small := Load(Param("whole").Base(), GP64()), Load(Param("small").Base(), GP64())
	masks, left := Load(Param("masks").Base(), GP64()), Load(Param("masks").Len(), GP64())
	table, mask, order := GP64(), GP64(), YMM()
	LEAQ(lanesOf, table)
	TESTQ(left, left)
	JZ(LabelRef("done"))
	Label("next")
	MOVBQZX(Mem{Base: masks}, mask)
	VPMOVSXBD(Mem{Base: table, Index: mask, Scale: 8}, order)
	move(Mem{Base: whole}, Mem{Base: small}, order)
	POPCNTQ(mask, mask)
	LEAQ(Mem{Base: small, Index: mask, Scale: 4}, small)
	ADDQ(U8(32), whole)
	INCQ(masks)
	DECQ(left)
	JNZ(LabelRef("next"))
	Label("done")
	finish()
}

func pruning(setLanes Mem) {
	avx2.function("or", "func(dst, a []float32)")
	avx2.mapping(func(l lanes) vector { return avx2.apply(VORPS, l.load("dst"), l.load("a")) }, "a")

	eachMask("pick", setLanes, func(whole, small Mem, order vector) {
		VMOVUPS(avx2.apply(VPERMPS, order, whole), small)
	})
	eachMask("place", sourceLanes(), func(whole, small Mem, order vector) {
		dropped := avx2.apply(VPSRAD, order, U8(31))
		VMOVUPS(avx2.apply(VANDNPS, dropped, avx2.apply(VPERMPS, order, small)), whole)
	})
}
