package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addedVectors is how many vectors of sums addRows holds. With their masks, they fit the registers of AVX2.
const addedVectors = 5

// addRows takes a dst of at most addedVectors, and one row or more.
func (s isa) addRows() {
	s.function("addRows", "func(dst, b []float32, stride int, rows []int32, factors []float32)")
	bases := map[string]reg.Register{"dst": Load(Param("dst").Base(), GP64()), "row": GP64()}
	b, stride, left := Load(Param("b").Base(), GP64()), Load(Param("stride"), GP64()), Load(Param("dst").Len(), GP64())
	var (
		parts [addedVectors]lanes
		sums  [addedVectors]vector
	)
	for i := range parts {
		parts[i] = lanes{isa: s, bases: bases, index: GP64(), mask: s.firstLanes(left)}
		MOVQ(U32(i*s.lanes), parts[i].index)
		SUBQ(U8(s.lanes), left)
		sums[i] = parts[i].load("dst")
	}
	rows, count, factors := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64()), Load(Param("factors").Base(), GP64())
	SHLQ(U8(2), stride)
	Label("entry")
	MOVLQSX(Mem{Base: rows}, bases["row"])
	IMULQ(stride, bases["row"])
	ADDQ(b, bases["row"])
	factor := s.broadcast(Mem{Base: factors})
	for i, part := range parts {
		VFMADD231PS(part.load("row"), factor, sums[i])
	}
	ADDQ(U8(4), rows)
	ADDQ(U8(4), factors)
	DECQ(count)
	JNZ(LabelRef("entry"))
	for i, part := range parts {
		part.store("dst", sums[i])
	}
	finish()
}

// addWideRows is addRows for a dst of exactly twice addedVectors, which needs no registers for masks.
func (s isa) addWideRows() {
	s.function("addWideRows", "func(dst, b []float32, stride int, rows []int32, factors []float32)")
	dst, b, stride := Load(Param("dst").Base(), GP64()), Load(Param("b").Base(), GP64()), Load(Param("stride"), GP64())
	rows, count, factors := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64()), Load(Param("factors").Base(), GP64())
	SHLQ(U8(2), stride)
	var sums [2 * addedVectors]vector
	for i := range sums {
		sums[i] = s.vector()
		VMOVUPS(Mem{Base: dst, Disp: 4 * s.lanes * i}, sums[i])
	}
	Label("entry")
	row, factor := GP64(), s.broadcast(Mem{Base: factors})
	MOVLQSX(Mem{Base: rows}, row)
	IMULQ(stride, row)
	ADDQ(b, row)
	for i, sum := range sums {
		VFMADD231PS(Mem{Base: row, Disp: 4 * s.lanes * i}, factor, sum)
	}
	ADDQ(U8(4), rows)
	ADDQ(U8(4), factors)
	DECQ(count)
	JNZ(LabelRef("entry"))
	for i, sum := range sums {
		VMOVUPS(sum, Mem{Base: dst, Disp: 4 * s.lanes * i})
	}
	finish()
}
