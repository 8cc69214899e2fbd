package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// bytesOf loads a parameter that counts float32 values, as bytes.
func bytesOf(name string) reg.Register {
	r := Load(Param(name), GP64())
	SHLQ(U8(2), r)
	return r
}

func (s isa) floatTile() {
	const unroll = 4
	s.function("tile", "func(depth int, a, b, c *float32, cStride int, start *float32, startStride int, floor float32)")
	depth, a, b := Load(Param("depth"), GP64()), Load(Param("a"), GP64()), Load(Param("b"), GP64())
	c, cStride := Load(Param("c"), GP64()), bytesOf("cStride")
	vectorBytes := 4 * s.lanes

	sums := make([][]reg.Register, tileRows)
	row := GP64()
	MOVQ(c, row)
	for i := range sums {
		for offset := 0; offset < 4*s.tileCols; offset += 64 {
			PREFETCHT0(Mem{Base: row, Disp: offset})
		}
		ADDQ(cStride, row)
		for range s.tileCols / s.lanes {
			sum := s.vector()
			VXORPS(sum, sum, sum)
			sums[i] = append(sums[i], sum)
		}
	}

	steps := func(count int) {
		for k := range count {
			var bs []reg.Register
			for j := range sums[0] {
				bs = append(bs, s.vector())
				VMOVUPS(Mem{Base: b, Disp: 4*k*s.tileCols + j*vectorBytes}, bs[j])
			}
			for i := range sums {
				ai := s.vector()
				VBROADCASTSS(Mem{Base: a, Disp: 4 * (k*tileRows + i)}, ai)
				for j, bj := range bs {
					VFMADD231PS(bj, ai, sums[i][j])
				}
			}
		}
		ADDQ(U32(4*count*tileRows), a)
		ADDQ(U32(4*count*s.tileCols), b)
	}
	SUBQ(U8(unroll), depth)
	JL(LabelRef("rest"))
	Label("unrolled")
	steps(unroll)
	SUBQ(U8(unroll), depth)
	JGE(LabelRef("unrolled"))
	Label("rest")
	ADDQ(U8(unroll), depth)
	JZ(LabelRef("store"))
	Label("single")
	steps(1)
	DECQ(depth)
	JNZ(LabelRef("single"))

	Label("store")
	start, startStride, floor := Load(Param("start"), GP64()), bytesOf("startStride"), s.scalar("floor")
	for i := range sums {
		for j, sum := range sums[i] {
			VADDPS(Mem{Base: start, Disp: j * vectorBytes}, sum, sum)
			VMAXPS(sum, floor, sum)
			VMOVUPS(sum, Mem{Base: c, Disp: j * vectorBytes})
		}
		ADDQ(startStride, start)
		ADDQ(cStride, c)
	}
	finish()
}

const packSignature = "func(dst, src *float32, srcStride, dstStride, count int)"

// packLoop runs body count times, with a pointer to each of some rows of src, and
// moves on by the given numbers of bytes.
func packLoop(name string, rows, srcAdvance int, body func(dst reg.Register, dstStride reg.Register, src []Mem)) {
	TEXT(name, NOSPLIT, packSignature)
	Pragma("noescape")
	dst, dstStride, count := Load(Param("dst"), GP64()), bytesOf("dstStride"), Load(Param("count"), GP64())
	first, stride := Load(Param("src"), GP64()), bytesOf("srcStride")
	fifth, triple := GP64(), GP64()
	LEAQ(Mem{Base: first, Index: stride, Scale: 4}, fifth)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	var src []Mem
	for _, base := range []reg.Register{first, fifth} {
		src = append(src, Mem{Base: base}, Mem{Base: base, Index: stride, Scale: 1},
			Mem{Base: base, Index: stride, Scale: 2}, Mem{Base: base, Index: triple, Scale: 1})
	}
	Label("next")
	body(dst, dstStride, src[:rows])
	ADDQ(U32(srcAdvance), first)
	ADDQ(U32(srcAdvance), fifth)
	DECQ(count)
	JNZ(LabelRef("next"))
	finish()
}

// packRows copies 8 rows into count panels of the given width, dstStride apart.
func (s isa) packRows(width int) {
	packLoop(fmt.Sprint("packRows", width, s.name), 8, 4*width, func(dst, dstStride reg.Register, src []Mem) {
		for k, row := range src {
			for col := 0; col < width; {
				value, move, moved := reg.Register(s.vector()), VMOVUPS, s.lanes
				switch left := width - col; {
				case left == 2:
					value, move, moved = XMM(), VMOVSD, 2
				case left < s.lanes:
					value, moved = XMM(), 4
				}
				move(row.Offset(4*col), value)
				move(value, Mem{Base: dst, Disp: 4 * (k*width + col)})
				col += moved
			}
		}
		ADDQ(dstStride, dst)
	})
}

// packColumns transposes count blocks of 4 columns, of 6 or 8 rows, into rows dstStride apart.
func packColumns(rows int) {
	packLoop(fmt.Sprint("packColumns", rows), rows, 16, func(dst, dstStride reg.Register, src []Mem) {
		var r [4]vector
		for i := range r {
			r[i] = YMM()
			VMOVUPS(src[i], r[i].AsX())
			if i+4 < rows {
				VINSERTF128(U8(1), src[i+4], r[i], r[i])
			}
		}
		for _, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
			upper, lower := avx2.apply(interleave, r[0], r[1]), avx2.apply(interleave, r[2], r[3])
			for _, pick := range []U8{0b01000100, 0b11101110} {
				column := YMM()
				VSHUFPS(pick, lower, upper, column)
				if rows == 8 {
					VMOVUPS(column, Mem{Base: dst})
				} else {
					VMOVUPS(column.AsX(), Mem{Base: dst})
					VEXTRACTF128(U8(1), column, column.AsX())
					VMOVSD(column.AsX(), Mem{Base: dst, Disp: 16})
				}
				ADDQ(dstStride, dst)
			}
		}
	})
}
