package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Go's assembler lacks the instructions of AVX512_BF16 and of AMX. They are encoded here, which takes
// fixed registers. As in Go, the result comes last. The comment before each is what GNU objdump prints.

// The prefixes that an instruction implies, as its pp field holds them.
const (
	noPrefix = iota
	prefix66
	prefixF3
	prefixF2
)

// emit writes an instruction's bytes, of which there are at least five.
func emit(code []byte, inputs, outputs []Op) {
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(binary.LittleEndian.Uint32(code))}, Inputs: inputs, Outputs: outputs})
	for code = code[4:]; len(code) > 0; {
		opcode, value, size := "BYTE", Op(U8(code[0])), 1
		if len(code) > 1 {
			opcode, value, size = "WORD", U16(binary.LittleEndian.Uint16(code)), 2
		}
		Instruction(&ir.Instruction{Opcode: opcode, Operands: []Op{value}})
		code = code[size:]
	}
}

func numberOf(r reg.Register) byte { return byte(r.(reg.Physical).PhysicalIndex()) }

func zmm(number int) reg.Register { return reg.Vector.Lookup(reg.Index(number), reg.S512) }

// evex writes an EVEX.512.0F38.W0 instruction on three registers.
func evex(name string, prefix, opcode byte, b, a, out reg.Register, inputs ...Op) {
	rm, vvvv, r := numberOf(b), numberOf(a), numberOf(out)
	Commentf("%s %%zmm%d,%%zmm%d,%%zmm%d", name, rm, vvvv, r)
	// The prefix holds the high bits of the registers' numbers, and all of vvvv, inverted.
	p0 := (r>>3&1<<7 | rm>>4<<6 | rm>>3&1<<5 | r>>4<<4) ^ 0xf2
	p1 := ^vvvv&15<<3 | 0x04 | prefix
	p2 := ^vvvv>>4&1<<3 | 0x40
	emit([]byte{0x62, p0, p1, p2, opcode, 0xc0 | r&7<<3 | rm&7}, inputs, []Op{out})
}

// dotPairs adds to each lane of sum the products of the two bfloat16 values in that lane of a and b.
func dotPairs(b, a, sum reg.Register) { evex("vdpbf16ps", prefixF3, 0x52, b, a, sum, b, a, sum) }

// narrow rounds the lanes of low and then those of high to bfloat16.
func narrow(low, high, out reg.Register) {
	evex("vcvtne2ps2bf16", prefixF2, 0x72, low, high, out, low, high)
}

// tmm is a tile register.
type tmm byte

// vex writes a VEX.128.0F38.W0 instruction. Its addresses may use only the first eight registers.
func vex(prefix, opcode byte, vvvv tmm, rest []byte, inputs ...Op) {
	emit(append([]byte{0xc4, 0xe2, ^byte(vvvv)&15<<3 | prefix, opcode}, rest...), inputs, nil)
}

func gnuName(r reg.Register) string {
	return "%r" + [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[numberOf(r)]
}

// rowsAt is the address of a tile's rows: the first, and the bytes from one to the next.
type rowsAt struct {
	base, stride reg.Register
	offset       uint32
}

func (at rowsAt) move(name string, prefix byte, t tmm) {
	format := "%[1]s %#[2]x(%[3]s,%[4]s,1),%%tmm%[5]d"
	if prefix == prefixF3 {
		format = "%[1]s %%tmm%[5]d,%#[2]x(%[3]s,%[4]s,1)"
	}
	Commentf(format, name, at.offset, gnuName(at.base), gnuName(at.stride), t)
	address := []byte{0x84 | byte(t)<<3, numberOf(at.stride)<<3 | numberOf(at.base)}
	vex(prefix, 0x4b, 0, binary.LittleEndian.AppendUint32(address, at.offset), at.base, at.stride)
}

func loadTile(from rowsAt, t tmm) { from.move("tileloadd", prefixF2, t) }

// streamTile is loadTile for rows that are not worth a place in the first-level cache.
func streamTile(from rowsAt, t tmm) { from.move("tileloaddt1", prefix66, t) }

func storeTile(t tmm, to rowsAt) { to.move("tilestored", prefixF3, t) }

func zeroTile(t tmm) {
	Commentf("tilezero %%tmm%d", t)
	vex(prefixF2, 0x49, 0, []byte{0xc0 | byte(t)<<3})
}

// dotTiles adds a·b to sum, where a and b hold pairs of bfloat16.
func dotTiles(b, a, sum tmm) {
	Commentf("tdpbf16ps %%tmm%d,%%tmm%d,%%tmm%d", b, a, sum)
	vex(prefixF3, 0x5c, b, []byte{0xc0 | byte(sum)<<3 | byte(a)})
}

func loadTileConfig(address reg.Register) {
	Commentf("ldtilecfg (%s)", gnuName(address))
	vex(noPrefix, 0x49, 0, []byte{numberOf(address)}, address)
}

func releaseTiles() {
	Comment("tilerelease")
	vex(noPrefix, 0x49, 0, []byte{0xc0})
}
