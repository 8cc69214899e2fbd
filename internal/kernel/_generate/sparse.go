package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// sparseSide is the depth and the width of a panel of the sparse product.
const sparseSide = 64

// setLanes returns a table of the numbers of the set bits of each byte, one to a byte.
func setLanes() Mem {
	table := GLOBL("set_lanes", RODATA|NOPTR)
	for mask := range 256 {
		var lanes uint64
		for lane := 7; lane >= 0; lane-- {
			if mask>>lane&1 == 1 {
				lanes = lanes<<8 | uint64(lane)
			}
		}
		DATA(8*mask, U64(lanes))
	}
	return table
}

func compress(lanesOf Mem) {
	const notEqual = 0x04 // True for NaN, which so spreads as in the dense product.
	avx2.function("compress", "func(values *float32, steps, counts *uint8, src *float32, rows int) int")
	values, steps := Load(Param("values"), GP64()), Load(Param("steps"), GP64())
	counts, src, rows := Load(Param("counts"), GP64()), Load(Param("src"), GP64()), Load(Param("rows"), GP64())
	table, total, eights, zero := GP64(), GP64(), GP64(), YMM()
	LEAQ(lanesOf, table)
	XORQ(total, total)
	MOVQ(U64(0x0808080808080808), eights)
	VXORPS(zero, zero, zero)

	Label("row")
	before, firstStep := GP64(), GP64()
	MOVQ(total, before)
	XORQ(firstStep, firstStep)
	for col := 0; col < sparseSide; col += 8 {
		x, order, mask, lanes := YMM(), YMM(), GP64(), GP64()
		VMOVUPS(Mem{Base: src, Disp: 4 * col}, x)
		VCMPPS(U8(notEqual), zero, x, order)
		VMOVMSKPS(order, mask.As32())
		entry := Mem{Base: table, Index: mask, Scale: 8}
		VPMOVZXBD(entry, order)
		VPERMPS(x, order, x)
		VMOVUPS(x, Mem{Base: values, Index: total, Scale: 4})
		MOVQ(entry, lanes)
		ADDQ(firstStep, lanes)
		MOVQ(lanes, Mem{Base: steps, Index: total, Scale: 1})
		ADDQ(eights, firstStep)
		POPCNTQ(mask, mask)
		ADDQ(mask, total)
	}
	SUBQ(total, before)
	NEGQ(before)
	MOVB(before.As8(), Mem{Base: counts})
	INCQ(counts)
	ADDQ(U32(4*sparseSide), src)
	DECQ(rows)
	JNZ(LabelRef("row"))
	Store(total, ReturnIndex(0))
	finish()
}

func (s isa) sparseRows() {
	s.function("sparseRows", "func(values *float32, steps, counts *uint8, b, c *float32, rows int) int")
	values, steps, counts := Load(Param("values"), GP64()), Load(Param("steps"), GP64()), Load(Param("counts"), GP64())
	b, c, rows := Load(Param("b"), GP64()), Load(Param("c"), GP64()), Load(Param("rows"), GP64())
	at, end := GP64(), GP64()
	XORQ(at, at)

	Label("row")
	MOVBQZX(Mem{Base: counts}, end)
	ADDQ(at, end)
	CMPQ(at, end)
	JE(LabelRef("next"))
	// Eight sums hide the latency of their additions. Where a row fills fewer, the entries take turns at them.
	sums, width := make([]vector, 8), sparseSide/s.lanes
	for j := range sums {
		if sums[j] = s.vector(); j < width {
			VMOVUPS(Mem{Base: c, Disp: 4 * s.lanes * j}, sums[j])
		} else {
			VXORPS(sums[j], sums[j], sums[j])
		}
	}
	// Loads set the pace, so eight entries share that of their steps, and four that of their values.
	word, last := GP64(), GP64()
	entries := func(count int) {
		MOVQ(Mem{Base: steps, Index: at, Scale: 1}, word)
		var four vector
		for i := range count {
			if i%4 == 0 {
				four = s.broadcastFour(Mem{Base: values, Index: at, Scale: 4, Disp: 4 * i})
			}
			// A row of b is 256 bytes, so its step belongs in the second byte.
			row, value := GP64(), s.apply(VPERMILPS, four, U8(i%4*0b01010101))
			MOVQ(word, row)
			RORQ(U8((8*i+56)%64), row)
			ANDQ(U32(0xff00), row)
			ADDQ(b, row)
			for j, sum := range sums[i*width%len(sums):][:width] {
				VFMADD231PS(Mem{Base: row, Disp: 4 * s.lanes * j}, value, sum)
			}
		}
		ADDQ(U8(count), at)
	}
	LEAQ(Mem{Base: end, Disp: -8}, last)
	CMPQ(at, last)
	JG(LabelRef("rest"))
	Label("eight")
	entries(8)
	CMPQ(at, last)
	JLE(LabelRef("eight"))
	Label("rest")
	SUBQ(at, end)
	for _, count := range []int{4, 2, 1} {
		skip := fmt.Sprint("past", count)
		TESTQ(U32(count), end)
		JZ(LabelRef(skip))
		entries(count)
		Label(skip)
	}
	for j, sum := range sums[width:] {
		VADDPS(sum, sums[j], sums[j])
	}
	for j, sum := range sums[:width] {
		VMOVUPS(sum, Mem{Base: c, Disp: 4 * s.lanes * j})
	}
	Label("next")
	INCQ(counts)
	ADDQ(U32(4*sparseSide), c)
	DECQ(rows)
	JNZ(LabelRef("row"))
	Store(at, ReturnIndex(0))
	finish()
}
