package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// repel takes one whole vector of masses, or several.
func (s isa) repel() {
	s.function("repel", "func(mass, x, y []float32, atX, atY float32) (forceX, forceY, closeness float32)")
	l := lanes{isa: s, bases: map[string]reg.Register{}, index: GP64()}
	for _, name := range []string{"mass", "x", "y"} {
		l.bases[name] = Load(Param(name).Base(), GP64())
	}
	count, atX, atY, one := Load(Param("mass").Len(), GP64()), s.scalar("atX"), s.scalar("atY"), s.broadcast(number(1))
	forceX, forceY, closeness := s.broadcast(number(0)), s.broadcast(number(0)), s.broadcast(number(0))
	XORQ(l.index, l.index)
	Label("block")
	dx, dy := s.apply(VSUBPS, atX, l.at("x")), s.apply(VSUBPS, atY, l.at("y"))
	w := s.apply(VMULPS, dx, dx)
	VFMADD231PS(dy, dy, w)
	VDIVPS(s.apply(VADDPS, w, one), one, w)
	weight := s.apply(VMULPS, w, l.at("mass"))
	VADDPS(weight, closeness, closeness)
	VMULPS(w, weight, weight)
	VFMADD231PS(dx, weight, forceX)
	VFMADD231PS(dy, weight, forceY)
	ADDQ(U8(s.lanes), l.index)
	CMPQ(l.index, count)
	JL(LabelRef("block"))
	for i, total := range []vector{forceX, forceY, closeness} {
		s.fold(VADDPS, total)
		result, err := ReturnIndex(i).Resolve()
		if err != nil {
			panic(err)
		}
		VMOVSS(total.AsX(), result.Addr)
	}
	finish()
}
