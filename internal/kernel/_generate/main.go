// Command generate writes the amd64 assembly of package kernel. Each kernel is
// written once, over an instruction set that hides the width of its vectors.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func main() {
	for _, set := range []isa{avx2, avx512} {
		set.floatTile()
		set.packRows(set.tileCols)
		set.arithmetic()
		set.exp()
		set.log()
		set.reductions()
		set.adam()
		set.addRows()
		set.sparseRows()
	}
	avx2.repel()
	avx2.packRows(tileRows)
	packColumns(tileRows)
	packColumns(8)
	avx2.packRows(sparseSide)
	lanesOf := setLanes()
	compress(lanesOf)
	pruning(lanesOf)
	bands()
	slabPackers()
	vectorSquare()
	tileSquare()
	tileState()
	round()
	prefetch()
	controlRegister()
	Generate()
}

func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(x []float32)")
	Pragma("noescape")
	at, left := Load(Param("x").Base(), GP64()), Load(Param("x").Len(), GP64())
	Label("line")
	PREFETCHT1(Mem{Base: at})
	ADDQ(U8(64), at)
	SUBQ(U8(16), left)
	JG(LabelRef("line"))
	RET()
}

func controlRegister() {
	TEXT("getMXCSR", NOSPLIT, "func() uint32")
	slot, value := AllocLocal(8), GP32()
	STMXCSR(slot)
	MOVL(slot, value)
	Store(value, ReturnIndex(0))
	RET()

	TEXT("setMXCSR", NOSPLIT, "func(value uint32)")
	slot = AllocLocal(8)
	MOVL(Load(Param("value"), GP32()), slot)
	LDMXCSR(slot)
	RET()
}
