package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const squareSignature = "func(slabs int, a, b, c *float32, cStride int, resume bool, ahead *uintptr, each int)"

// runLines is the number of cache lines that are prefetched from each address.
const runLines = 8

// fetchRuns prefetches some lines, from an offset on, at each of the next addresses.
func fetchRuns(ahead, each, offset reg.Register, lines int) {
	left, run := GP64(), GP64()
	MOVQ(each, left)
	TESTQ(left, left)
	JZ(LabelRef("fetched"))
	Label("run")
	MOVQ(Mem{Base: ahead}, run)
	if offset != nil {
		ADDQ(offset, run)
	}
	for line := range lines {
		PREFETCHT1(Mem{Base: run, Disp: 64 * line})
	}
	ADDQ(U8(8), ahead)
	DECQ(left)
	JNZ(LabelRef("run"))
	Label("fetched")
}

// startSums runs load if the kernel resumes, and otherwise zero.
func startSums(zero, load func()) {
	resume := Load(Param("resume"), GP8())
	TESTB(resume, resume)
	JNZ(LabelRef("resume"))
	zero()
	JMP(LabelRef("slab"))
	Label("resume")
	load()
	Label("slab")
}

// tileSquare is the square kernel of AMX: four tiles of sums, two of A and two of B.
func tileSquare() {
	const upper, lower, first, second tmm = 4, 5, 6, 7
	TEXT("squareAMX", NOSPLIT, squareSignature)
	Pragma("noescape")
	a, b, c, cLower, cStride, stride := reg.RAX, reg.RBX, reg.RCX, reg.RDX, reg.RSI, reg.RDI
	Load(Param("a"), a)
	Load(Param("b"), b)
	Load(Param("c"), c)
	MOVQ(bytesOf("cStride"), cStride)
	IMUL3Q(U8(halfRows), cStride, cLower)
	ADDQ(c, cLower)
	MOVQ(U32(rowBytes), stride)
	slabs, ahead, each := Load(Param("slabs"), GP64()), Load(Param("ahead"), GP64()), Load(Param("each"), GP64())
	eachSum := func(do func(sum tmm, at rowsAt)) {
		for sum, at := range []rowsAt{{c, cStride, 0}, {c, cStride, rowBytes}, {cLower, cStride, 0}, {cLower, cStride, rowBytes}} {
			do(tmm(sum), at)
		}
	}
	startSums(
		func() { eachSum(func(sum tmm, _ rowsAt) { zeroTile(sum) }) },
		func() { eachSum(func(sum tmm, at rowsAt) { loadTile(at, sum) }) })
	// The panel of A meets several of B, and so is the one to keep in the first-level cache.
	loadTile(rowsAt{a, stride, 0}, upper)
	streamTile(rowsAt{b, stride, 0}, first)
	dotTiles(first, upper, 0)
	streamTile(rowsAt{b, stride, halfBytes}, second)
	dotTiles(second, upper, 1)
	loadTile(rowsAt{a, stride, halfBytes}, lower)
	dotTiles(first, lower, 2)
	dotTiles(second, lower, 3)
	fetchRuns(ahead, each, nil, runLines)
	ADDQ(U32(slabBytes), a)
	ADDQ(U32(slabBytes), b)
	DECQ(slabs)
	JNZ(LabelRef("slab"))
	eachSum(storeTile)
	RET()
}

// tileState writes the functions that give a thread eight tiles of 16 rows of 64 bytes, and take them away.
func tileState() {
	const palette, tiles = 1, 8
	config := GLOBL("tile_config", RODATA|NOPTR)
	DATA(0, U64(palette))
	for t := range tiles {
		DATA(16+2*t, U16(rowBytes))
	}
	for t := range tiles {
		DATA(48+t, U8(halfRows))
	}
	DATA(56, U64(0))
	TEXT("configureAMX", NOSPLIT, "func()")
	LEAQ(config, reg.RAX)
	loadTileConfig(reg.RAX)
	RET()

	TEXT("releaseAMX", NOSPLIT, "func()")
	releaseTiles()
	RET()
}

// vectorSquare is the square kernel of AVX512_BF16. It makes four passes over the panels, each for 8 rows.
func vectorSquare() {
	const rows, passes, unroll = 8, slabSide / 8, 4
	const linesAPass = runLines / passes
	avx512.function("square", squareSignature)
	firstA, c, cStride, each := Load(Param("a"), GP64()), Load(Param("c"), GP64()), bytesOf("cStride"), Load(Param("each"), GP64())
	// offset is the place in each run of the lines that a pass prefetches.
	offset := GP64()
	XORQ(offset, offset)
	sum := func(row, half int) reg.Register { return zmm(2*row + half) }
	halves, pairOfA := [2]reg.Register{zmm(2 * rows), zmm(2*rows + 1)}, zmm(2*rows+2)
	next := GP64()
	eachSum := func(do func(sum reg.Register, at Mem)) {
		MOVQ(c, next)
		for row := range rows {
			do(sum(row, 0), Mem{Base: next})
			do(sum(row, 1), Mem{Base: next, Disp: rowBytes})
			ADDQ(cStride, next)
		}
	}

	Label("pass")
	a, b, slabs, ahead := GP64(), Load(Param("b"), GP64()), Load(Param("slabs"), GP64()), Load(Param("ahead"), GP64())
	MOVQ(firstA, a)
	startSums(
		func() { eachSum(func(sum reg.Register, _ Mem) { VXORPS(sum, sum, sum) }) },
		func() { eachSum(func(sum reg.Register, at Mem) { VMOVUPS(at, sum) }) })
	fetchRuns(ahead, each, offset, linesAPass)
	rounds := GP64()
	MOVQ(U32(halfRows/unroll), rounds)
	Label("pairs")
	for pair := range unroll {
		for half, pairsOfB := range halves {
			VMOVUPS(Mem{Base: b, Disp: half*halfBytes + pair*rowBytes}, pairsOfB)
		}
		for row := range rows {
			VBROADCASTSS(Mem{Base: a, Disp: row*rowBytes + 4*pair}, pairOfA)
			for half, pairsOfB := range halves {
				dotPairs(pairsOfB, pairOfA, sum(row, half))
			}
		}
	}
	ADDQ(U8(4*unroll), a)
	ADDQ(U32(unroll*rowBytes), b)
	DECQ(rounds)
	JNZ(LabelRef("pairs"))
	ADDQ(U32(slabBytes-rowBytes), a)
	ADDQ(U32(slabBytes-halfBytes), b)
	DECQ(slabs)
	JNZ(LabelRef("slab"))

	eachSum(func(sum reg.Register, at Mem) { VMOVUPS(sum, at) })
	MOVQ(next, c)
	ADDQ(U32(rows*rowBytes), firstA)
	ADDQ(U32(64*linesAPass), offset)
	CMPQ(offset, U32(64*runLines))
	JL(LabelRef("pass"))
	finish()
}
