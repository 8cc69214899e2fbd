package main

import (
	"fmt"
	"math"
)

// The helpers here take their operands in Arm's order, the result first: fsub(out, a, b) is out = a − b.

// The instructions that Go's assembler lacks, on four float32 lanes. A comparison sets every bit of a lane where it holds.
var (
	fadd  = encoded("fadd", 0x4e20d400)
	fsub  = encoded("fsub", 0x4ea0d400)
	fmul  = encoded("fmul", 0x6e20dc00)
	fdiv  = encoded("fdiv", 0x6e20fc00)
	fmax  = encoded("fmax", 0x4e20f400)
	fcmeq = encoded("fcmeq", 0x4e20e400)
	fcmge = encoded("fcmge", 0x6e20e400)
	fcmgt = encoded("fcmgt", 0x6ea0e400)
	fsqrt = encodedUnary("fsqrt", 0x6ea1f800, "")
	// positive is the comparison with zero, which needs no register for it.
	positive = encodedUnary("fcmgt", 0x4ea0c800, ", #0.0")
	// scvtf converts integers to float32.
	scvtf = encodedUnary("scvtf", 0x4e21d800, "")
)

// The instructions that it has.
var (
	// fmla is out += a·b, and fmls is out −= a·b. Both round once.
	fmla, fmls = assembled("VFMLA", "S4"), assembled("VFMLS", "S4")
	// subtractIntegers takes the bits of each lane as an integer.
	subtractIntegers = assembled("VSUB", "S4")
	// bit copies a to out where the mask b is set, and bif where it is clear.
	bit, bif = assembled("VBIT", "B16"), assembled("VBIF", "B16")
	// zip interleaves the low halves of a and b, or the high ones, lane by lane. zipPairs does so two lanes at a time.
	zip      = [2]operation{assembled("VZIP1", "S4"), assembled("VZIP2", "S4")}
	zipPairs = [2]operation{assembled("VZIP1", "D2"), assembled("VZIP2", "D2")}
)

type operation func(out, a, b vector)

func assembled(mnemonic, arrangement string) operation {
	return func(out, a, b vector) {
		for i, d := range out {
			emit("%[1]s V%[3]d.%[2]s, V%[4]d.%[2]s, V%[5]d.%[2]s", mnemonic, arrangement, b.at(i), a.at(i), d)
		}
	}
}

// word writes an instruction with the result d and the first input n. The comment is what GNU objdump prints for it.
func word(mnemonic string, opcode, d, n int, lastOperand string) {
	emit("WORD $0x%08x // %s v%d.4s, v%d.4s%s", opcode|n<<5|d, mnemonic, d, n, lastOperand)
}

func encoded(mnemonic string, opcode int) operation {
	return func(out, a, b vector) {
		for i, d := range out {
			word(mnemonic, opcode|b.at(i)<<16, d, a.at(i), fmt.Sprintf(", v%d.4s", b.at(i)))
		}
	}
}

func encodedUnary(mnemonic string, opcode int, immediate string) func(out, a vector) {
	return func(out, a vector) {
		for i, d := range out {
			word(mnemonic, opcode, d, a.at(i), immediate)
		}
	}
}

// fmlaByElement is out += a·b[element], where the elements count on through b's registers.
func fmlaByElement(out, a, b vector, element int) {
	m, lane := b[element/lanes], element%lanes
	for i, d := range out {
		word("fmla", 0x4f801000|lane&1<<21|m<<16|lane>>1<<11, d, a.at(i), fmt.Sprintf(", v%d.s[%d]", m, lane))
	}
}

// sshr shifts each lane right, and keeps its sign.
func sshr(out, a vector, shift int) {
	encodedUnary("sshr", 0x4f000400|(64-shift)<<16, fmt.Sprint(", #", shift))(out, a)
}

func shl(out, a vector, shift int) {
	for i, d := range out {
		emit("VSHL $%d, V%d.S4, V%d.S4", shift, a.at(i), d)
	}
}

// rotate moves each lane down by a number of places, and the first ones to the end.
func rotate(out, a vector, places int) {
	for i, d := range out {
		emit("VEXT $%[1]d, V%[2]d.B16, V%[2]d.B16, V%[3]d.B16", 4*places, a.at(i), d)
	}
}

func move(out, a vector) {
	for i, d := range out {
		emit("VMOV V%d.B16, V%d.B16", a.at(i), d)
	}
}

// mulAdd returns a·b + c in new registers.
func mulAdd(a, b, c vector) vector {
	sum := a.another()
	move(sum, c)
	fmla(sum, a, b)
	return sum
}

func zeros(elements int) vector {
	v := newVector(elements)
	for _, d := range v {
		emit("VMOVI $0, V%d.B16", d)
	}
	return v
}

// load reads a number of float32 values, from an offset that counts them too, and no byte more.
// It clears the lanes that are left over.
func load(v vector, base general, offset, elements int) {
	transfer(v, base, offset, elements, "FLDPQ %[2]s, %[1]s", "FMOV%[3]s %[2]s, %[1]s")
}

// store is the reverse of load.
func store(v vector, base general, offset, elements int) {
	transfer(v, base, offset, elements, "FSTPQ %[1]s, %[2]s", "FMOV%[3]s %[1]s, %[2]s")
}

// transfer moves registers in pairs where it can. Its formats take the registers, the address and the size.
func transfer(v vector, base general, offset, elements int, pairFormat, singleFormat string) {
	for done := 0; done < elements; done += lanes {
		address, i := fmt.Sprintf("%d(%s)", 4*(offset+done), base), done/lanes
		if elements-done >= 2*lanes {
			emit(pairFormat, fmt.Sprintf("(F%d, F%d)", v[i], v[i+1]), address)
			done += lanes
			continue
		}
		size := map[int]string{1: "S", 2: "D", lanes: "Q"}[min(elements-done, lanes)]
		emit(singleFormat, fmt.Sprint("F", v[i]), address, size)
	}
}

// loaded is load, into new registers.
func loaded(base general, offset, elements int) vector {
	v := newVector(elements)
	load(v, base, offset, elements)
	return v
}

// scalar returns a float32 parameter in every lane.
func scalar(name string) vector {
	v := newVector(lanes)
	emit("FMOVS %s, F%d", slot(name), v[0])
	emit("VDUP V%[1]d.S[0], V%[1]d.S4", v[0])
	return v
}

// number returns a constant in every lane.
func number(value float64) vector {
	v, rounded := newVector(lanes), float32(value)
	scope(func() {
		bits := newGeneral()
		emit("MOVW $0x%08x, %s // %g", math.Float32bits(rounded), bits, rounded)
		emit("VDUP %s, V%d.S4", bits, v[0])
	})
	return v
}

// quietNaN returns NaN in every lane, with the same bits on whichever machine this runs.
func quietNaN() vector {
	v := newVector(lanes)
	emit("VMOVI $0xff, V%d.B16", v[0])
	return v
}
