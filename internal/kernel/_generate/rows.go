package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addedWidth is the most sums that addRows holds.
const addedWidth = 80

// addRows takes a dst of at most addedWidth, and one row or more.
func (s isa) addRows() {
	s.function("addRows", "func(dst, b []float32, stride int, rows []int32, factors []float32)")
	if s == avx512 {
		s.sumRows("entry", 0, addedWidth/s.lanes)
		return
	}
	// AVX2 lacks the registers to mask every vector, so each number of them has its own loop.
	width := Load(Param("dst").Len(), GP64())
	for whole := addedWidth/s.lanes - 1; whole > 0; whole-- {
		CMPQ(width, U8(whole*s.lanes))
		JG(LabelRef(fmt.Sprint("whole", whole)))
	}
	for whole := range addedWidth / s.lanes {
		if whole > 0 {
			Label(fmt.Sprint("whole", whole))
		}
		s.sumRows(fmt.Sprint("entry", whole), whole, 1)
	}
}

// sumRows is the body of addRows, for a dst of some whole vectors and then some masked ones.
func (s isa) sumRows(loop string, whole, masked int) {
	bases := map[string]reg.Register{"dst": Load(Param("dst").Base(), GP64()), "row": GP64()}
	b, stride, left := Load(Param("b").Base(), GP64()), Load(Param("stride"), GP64()), Load(Param("dst").Len(), GP64())
	wholeAt := func(slice string, i int) Mem { return Mem{Base: bases[slice], Disp: 4 * s.lanes * i} }
	parts, sums := make([]lanes, masked), make([]vector, whole+masked)
	for i := range whole {
		sums[i] = s.vector()
		VMOVUPS(wholeAt("dst", i), sums[i])
	}
	if whole > 0 {
		SUBQ(U8(whole*s.lanes), left)
	}
	for i := range parts {
		parts[i] = lanes{isa: s, bases: bases, index: GP64(), mask: s.firstLanes(left)}
		MOVQ(U32((whole+i)*s.lanes), parts[i].index)
		SUBQ(U8(s.lanes), left)
		sums[whole+i] = parts[i].load("dst")
	}
	rows, count, factors := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64()), Load(Param("factors").Base(), GP64())
	SHLQ(U8(2), stride)
	Label(loop)
	MOVLQSX(Mem{Base: rows}, bases["row"])
	IMULQ(stride, bases["row"])
	ADDQ(b, bases["row"])
	factor := s.broadcast(Mem{Base: factors})
	for i := range whole {
		VFMADD231PS(wholeAt("row", i), factor, sums[i])
	}
	for i, part := range parts {
		VFMADD231PS(part.load("row"), factor, sums[whole+i])
	}
	ADDQ(U8(4), rows)
	ADDQ(U8(4), factors)
	DECQ(count)
	JNZ(LabelRef(loop))
	for i := range whole {
		VMOVUPS(sums[i], wholeAt("dst", i))
	}
	for i, part := range parts {
		part.store("dst", sums[whole+i])
	}
	finish()
}
