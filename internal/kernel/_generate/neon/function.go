package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"go/types"
)

const (
	// generalRegisters stops short of all that Go, its linker and the system reserve: R16 to R18, and R27 on.
	generalRegisters = 16
	vectorRegisters  = 32
	// Sizes in float32 values.
	lanes     = 4
	cacheLine = 16
)

// The two files under way.
var assembly, stubs bytes.Buffer

// frame is the state of the function under way.
var frame struct {
	offsets map[string]int64
	// Registers are taken in order, and given back at the end of a scope.
	generals, vectors int
	labels            int
}

func emit(format string, args ...any) { fmt.Fprintf(&assembly, "\t"+format+"\n", args...) }

// function writes a function that calls nothing and needs no stack, and its declaration.
func function(name, signature string, body func()) {
	parsed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, signature)
	if err != nil {
		panic(err)
	}
	frame.offsets, frame.labels = map[string]int64{}, 0
	sizes, end := types.SizesFor("gc", "arm64"), int64(0)
	place := func(name string, v *types.Var, alignment int64) {
		frame.offsets[name] = (end + alignment - 1) / alignment * alignment
		end = frame.offsets[name] + sizes.Sizeof(v.Type())
	}
	for v := range parsed.Type.(*types.Signature).Params().Variables() {
		place(v.Name(), v, sizes.Alignof(v.Type()))
	}
	// The results start on a word.
	alignment := int64(8)
	for v := range parsed.Type.(*types.Signature).Results().Variables() {
		place(cmp.Or(v.Name(), "ret"), v, max(alignment, sizes.Alignof(v.Type())))
		alignment = 1
	}

	declaration := "func " + name + signature[len("func"):]
	fmt.Fprintf(&stubs, "\n//go:noescape\n%s\n", declaration)
	fmt.Fprintf(&assembly, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", declaration, name, end)
	scope(body)
	emit("RET")
}

// scope runs body, and frees the registers that it took.
func scope(body func()) {
	generals, vectors := frame.generals, frame.vectors
	body()
	frame.generals, frame.vectors = generals, vectors
}

// slot returns the place of a parameter, or of the result "ret".
func slot(name string) string {
	offset, known := frame.offsets[name]
	if !known {
		panic("no parameter " + name)
	}
	return fmt.Sprintf("%s+%d(FP)", name, offset)
}

// general is a general-purpose register.
type general string

func newGeneral() general {
	if frame.generals++; frame.generals > generalRegisters {
		panic("out of general registers")
	}
	return general(fmt.Sprint("R", frame.generals-1))
}

// parameter loads an integer, a pointer, or the address of a slice's first element.
func parameter(name string) general {
	r := newGeneral()
	emit("MOVD %s, %s", slot(name), r)
	return r
}

// length loads the length of a slice parameter.
func length(name string) general {
	r := newGeneral()
	emit("MOVD %s_len+%d(FP), %s", name, frame.offsets[name]+8, r)
	return r
}

// bytesOf loads a parameter that counts float32 values, as bytes.
func bytesOf(name string) general {
	r := parameter(name)
	emit("LSL $2, %s", r)
	return r
}

func clone(from general) general {
	r := newGeneral()
	emit("MOVD %s, %s", from, r)
	return r
}

// advance moves a pointer on by a number of float32 values.
func advance(pointer general, elements int) { emit("ADD $%d, %s", 4*elements, pointer) }

// vector is the numbers of some vector registers that go through each instruction together,
// so that the CPU has independent work at hand. As an input, one register stands for any number.
type vector []int

// newVector takes the registers for a number of float32 values.
func newVector(elements int) vector {
	var v vector
	for range (elements + lanes - 1) / lanes {
		v = append(v, frame.vectors)
		frame.vectors++
	}
	if frame.vectors > vectorRegisters {
		panic("out of vector registers")
	}
	return v
}

// another takes as many registers as v has.
func (v vector) another() vector { return newVector(lanes * len(v)) }

func (v vector) at(i int) int { return v[i%len(v)] }

func newLabel(name string) string {
	frame.labels++
	return fmt.Sprint(name, frame.labels)
}

func mark(label string) { fmt.Fprintf(&assembly, "\n%s:\n", label) }

// label marks this place, for a later jump back.
func label(name string) string {
	name = newLabel(name)
	mark(name)
	return name
}

// repeat runs body for each whole step in count. If step is more than 1, count then holds the remainder.
func repeat(count general, step int, body func()) {
	done := newLabel("done")
	emit("SUBS $%d, %s", step, count)
	emit("BLT %s", done)
	again := label("loop")
	scope(body)
	emit("SUBS $%d, %s", step, count)
	emit("BGE %s", again)
	mark(done)
	if step > 1 {
		emit("ADD $%d, %s", step, count)
	}
}
