package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set. As everywhere in Go's assembler, operands come in
// reverse order: VSUBPS(b, a, out) is out = a − b.
type isa struct {
	name string
	// lanes counts the float32 values in a vector, and tileCols the columns of a product's tile.
	lanes, tileCols int
}

var (
	avx2   = isa{"AVX2", 8, 16}
	avx512 = isa{"AVX512", 16, 64}
)

type vector = reg.VecVirtual

func (s isa) vector() vector {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

// function starts a kernel, named after its instruction set.
func (s isa) function(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

// apply returns instruction(a, b), in the order of arithmetic, in a new register.
func (s isa) apply(instruction func(...Op), a, b Op) vector {
	out := s.vector()
	instruction(b, a, out)
	return out
}

func (s isa) broadcast(from Op) vector {
	out := s.vector()
	VBROADCASTSS(from, out)
	return out
}

// broadcastFour repeats four values.
func (s isa) broadcastFour(from Mem) vector {
	out := s.vector()
	if s == avx512 {
		VBROADCASTF32X4(from, out)
	} else {
		VBROADCASTF128(from, out)
	}
	return out
}

// scalar returns a float32 parameter in every lane.
func (s isa) scalar(name string) vector {
	parameter, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return s.broadcast(parameter.Addr)
}

var constants = map[uint32]Mem{}

// bits returns an operand with the given bits in every lane.
func bits(value uint32) Mem {
	if _, known := constants[value]; !known {
		constants[value] = GLOBL(fmt.Sprintf("splat_%08x", value), RODATA|NOPTR)
		for i := range 8 {
			DATA(8*i, U64(uint64(value)<<32|uint64(value)))
		}
	}
	return constants[value]
}

// number returns an operand with the given value in every lane.
func number(value float64) Mem { return bits(math.Float32bits(float32(value))) }

// The predicates of VCMPPS.
const (
	equal      = 0x00
	less       = 0x11
	greater    = 0x1e
	notAtLeast = 0x19 // less, or NaN
)

// choose returns yes in the lanes where a compares to b as predicate says, and no elsewhere.
func (s isa) choose(a vector, predicate U8, b, yes Op, no vector) vector {
	out := s.vector()
	if s == avx512 {
		mask := K()
		VCMPPS(predicate, b, a, mask)
		VBLENDMPS(yes, no, mask, out)
		return out
	}
	mask := s.vector()
	VCMPPS(predicate, b, a, mask)
	VBLENDVPS(mask, yes, no, out)
	return out
}

// lanes reads and writes one vector of each slice parameter, in a loop.
type lanes struct {
	isa
	bases map[string]reg.Register
	index reg.Register
	// mask picks the lanes of the last, short vector. It is nil for a whole one.
	mask reg.Register
}

func (l lanes) at(slice string) Mem { return Mem{Base: l.bases[slice], Index: l.index, Scale: 4} }

// load gives zeros past the end of the slice.
func (l lanes) load(slice string) vector {
	out := l.vector()
	switch {
	case l.mask == nil:
		VMOVUPS(l.at(slice), out)
	case l.isa == avx512:
		VMOVUPS_Z(l.at(slice), l.mask, out)
	default:
		VMASKMOVPS(l.at(slice), l.mask, out)
	}
	return out
}

func (l lanes) store(slice string, value vector) {
	switch {
	case l.mask == nil:
		VMOVUPS(value, l.at(slice))
	case l.isa == avx512:
		VMOVUPS(value, l.mask, l.at(slice))
	default:
		VMASKMOVPS(value, l.mask, l.at(slice))
	}
}

// stream is store, but a whole vector goes past the caches, and must be aligned. Other
// cores see it after this one's next atomic operation, with which a Pool ends its work.
func (l lanes) stream(slice string, value vector) {
	if l.mask != nil {
		l.store(slice, value)
		return
	}
	VMOVNTPS(value, l.at(slice))
}

// assign overwrites the lanes of dst that lie within the slices.
func (l lanes) assign(dst, value vector) {
	switch {
	case l.mask == nil:
		VMOVAPS(value, dst)
	case l.isa == avx512:
		VMOVAPS(value, l.mask, dst)
	default:
		VBLENDVPS(l.mask, value, dst, dst)
	}
}

// loop runs body over slice parameters as long as the first. The last elements go
// through the same arithmetic under a mask, so that a result does not depend on its place.
func (s isa) loop(slices []string, body func(lanes)) {
	l := lanes{isa: s, bases: map[string]reg.Register{}, index: GP64()}
	for _, name := range slices {
		l.bases[name] = Load(Param(name).Base(), GP64())
	}
	left := Load(Param(slices[0]).Len(), GP64())
	XORQ(l.index, l.index)
	SUBQ(U8(s.lanes), left)
	JL(LabelRef("tail"))
	Label("whole")
	body(l)
	ADDQ(U8(s.lanes), l.index)
	SUBQ(U8(s.lanes), left)
	JGE(LabelRef("whole"))
	Label("tail")
	ADDQ(U8(s.lanes), left)
	JZ(LabelRef("done"))
	l.mask = s.firstLanes(left)
	body(l)
	Label("done")
}

var laneNumbers Mem

// firstLanes returns a mask of the first count lanes.
func (s isa) firstLanes(count reg.Register) reg.Register {
	if laneNumbers.Base == nil {
		laneNumbers = GLOBL("lane_numbers", RODATA|NOPTR)
		for i := range 16 {
			DATA(4*i, U32(i))
		}
	}
	low := XMM()
	VMOVQ(count, low)
	var mask reg.Register = YMM()
	if s == avx512 {
		mask = K()
	}
	VPCMPGTD(laneNumbers, s.broadcast(low), mask)
	return mask
}
