package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Go's assembler lacks the instructions of AVX512_BF16. They are encoded here, which
// takes fixed registers. As in Go, the result comes last.

// dotPairs is VDPBF16PS: each lane of sum gains the products of the two bfloat16 values in that lane of a and b.
func dotPairs(b, a, sum reg.Register) {
	Commentf("vdpbf16ps %%zmm%d,%%zmm%d,%%zmm%d", numberOf(b), numberOf(a), numberOf(sum))
	encode(0x52, numberOf(b), numberOf(a), sum, b, a, sum)
}

// narrow is VCVTNEPS2BF16: the low half of x becomes its lanes, rounded to bfloat16. VCVTNE2PS2BF16
// would do two at once, but Bochs 3.0, which can test these kernels, gets that one wrong.
func narrow(x reg.Register) {
	Commentf("vcvtneps2bf16 %%zmm%d,%%ymm%[1]d", numberOf(x))
	encode(0x72, numberOf(x), 0, x, x)
}

// encode writes an EVEX.512.F3.0F38.W0 instruction on registers. The comment before it is what GNU objdump prints.
func encode(opcode, rm, vvvv uint32, out reg.Register, inputs ...Op) {
	r := numberOf(out)
	// The prefix holds the high bits of the registers' numbers, and all of vvvv, inverted.
	p0 := (r>>3&1<<7 | rm>>4<<6 | rm>>3&1<<5 | r>>4<<4) ^ 0xf2
	p1 := ^vvvv&15<<3 | 0x06
	p2 := ^vvvv>>4&1<<3 | 0x40
	modRM := 0xc0 | r&7<<3 | rm&7
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x62 | p0<<8 | p1<<16 | p2<<24)}})
	Instruction(&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(opcode | modRM<<8)}, Inputs: inputs, Outputs: []Op{out}})
}

func numberOf(r reg.Register) uint32 { return uint32(r.(reg.Physical).PhysicalIndex()) }

func zmm(number int) reg.Register { return reg.Vector.Lookup(reg.Index(number), reg.S512) }

// pairTile is the tile of AVX-512, on panels of pairs.
func pairTile() {
	cols := avx512.tileCols / avx512.lanes
	avx512.tile("pairTile", tileArithmetic{
		sum:      func(row, col int) reg.Register { return zmm(row*cols + col) },
		b:        func(col int) reg.Register { return zmm(tileRows*cols + col) },
		a:        func() reg.Register { return zmm((tileRows + 1) * cols) },
		multiply: dotPairs,
	})
}

// pair rounds the elements of a and b, and packs each two into one lane, with a's in the low half.
func pair() {
	interleave := GLOBL("interleave_halves", RODATA|NOPTR)
	for lane := range avx512.lanes {
		DATA(4*lane, U32(lane|(lane+2*avx512.lanes)<<16))
	}
	avx512.function("pair", "func(dst, a, b []float32)")
	order := ZMM()
	VMOVDQU32(interleave, order)
	avx512.mapping(func(l lanes) vector {
		VMOVAPS(l.load("a"), reg.Z1)
		VMOVAPS(l.load("b"), reg.Z2)
		narrow(reg.Z1)
		narrow(reg.Z2)
		pairs := ZMM()
		VMOVAPS(order, pairs)
		VPERMI2W(reg.Z2, reg.Z1, pairs)
		return pairs
	}, "a", "b")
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
