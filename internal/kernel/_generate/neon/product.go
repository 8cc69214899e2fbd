package main

import "fmt"

// The tile's 24 sums, a row of b and two steps of a take 31 of the 32 registers. Four
// multiply-add units with a latency of four cycles need 16 independent sums to stay busy.
const tileRows, tileCols = 6, 16

func tile() {
	const (
		unroll = 4
		// ahead is how many steps early a row of b is fetched from the second-level cache.
		ahead = 8
	)
	function("tileNEON", "func(depth int, a, b, c *float32, cStride int, start *float32, startStride int, floor float32)", func() {
		depth, a, b := parameter("depth"), parameter("a"), parameter("b")
		c, cStride := parameter("c"), bytesOf("cStride")
		var sums [tileRows]vector
		row := clone(c)
		for i := range sums {
			emit("PRFM (%s), PSTL1KEEP", row)
			emit("ADD %s, %s", cStride, row)
			sums[i] = zeros(tileCols)
		}

		steps := func(count int) {
			as, bs := loaded(a, 0, count*tileRows), newVector(tileCols)
			for k := range count {
				load(bs, b, k*tileCols, tileCols)
				emit("PRFM %d(%s), PLDL1KEEP", 4*(k+ahead)*tileCols, b)
				for i, sum := range sums {
					fmlaByElement(sum, bs, as, k*tileRows+i)
				}
			}
			advance(a, count*tileRows)
			advance(b, count*tileCols)
		}
		repeat(depth, unroll, func() {
			// Two steps of a fill three registers exactly.
			for range unroll / 2 {
				scope(func() { steps(2) })
			}
		})
		repeat(depth, 1, func() { steps(1) })

		start, startStride, floor := parameter("start"), bytesOf("startStride"), scalar("floor")
		for _, sum := range sums {
			scope(func() { fadd(sum, sum, loaded(start, 0, tileCols)) })
			fmax(sum, sum, floor)
			store(sum, c, 0, tileCols)
			emit("ADD %s, %s", startStride, start)
			emit("ADD %s, %s", cStride, c)
		}
	})
}

// packLoop runs body count times, with a pointer to each of some rows of src, which then move on by some elements.
func packLoop(name string, rows, elements int, body func(dst, dstStride general, src []general)) {
	function(name+"NEON", "func(dst, src *float32, srcStride, dstStride, count int)", func() {
		dst, dstStride, count := parameter("dst"), bytesOf("dstStride"), parameter("count")
		src, srcStride := []general{parameter("src")}, bytesOf("srcStride")
		for i := 1; i < rows; i++ {
			src = append(src, newGeneral())
			emit("ADD %s, %s, %s", srcStride, src[i-1], src[i])
		}
		repeat(count, 1, func() {
			body(dst, dstStride, src)
			for _, row := range src {
				advance(row, elements)
			}
		})
	})
}

// packRows copies 8 rows into count panels of the given width, dstStride apart.
func packRows(width int) {
	packLoop(fmt.Sprint("packRows", width), 8, width, func(dst, dstStride general, src []general) {
		// A pointer of its own keeps the offsets within what a store of a pair can encode.
		to := clone(dst)
		for _, row := range src {
			scope(func() { store(loaded(row, 0, width), to, 0, width) })
			advance(to, width)
		}
		emit("ADD %s, %s", dstStride, dst)
	})
}

// packColumns transposes count blocks of 4 columns, of 6 or 8 rows, into rows dstStride apart.
func packColumns(rows int) {
	packLoop(fmt.Sprint("packColumns", rows), rows, lanes, func(dst, dstStride general, src []general) {
		var even, odd vector
		for i := 0; i < rows; i += 2 {
			even, odd = append(even, loaded(src[i], 0, lanes)...), append(odd, loaded(src[i+1], 0, lanes)...)
		}
		pairs, column := even.another(), newVector(rows)
		for _, twoColumns := range zip {
			// Each register gets two columns of two rows. Of 6 rows, the last pair is joined with itself.
			twoColumns(pairs, even, odd)
			for _, oneColumn := range zipPairs {
				oneColumn(column, vector{pairs[0], pairs[2]}, vector{pairs[1], pairs[len(pairs)-1]})
				store(column, dst, 0, rows)
				emit("ADD %s, %s", dstStride, dst)
			}
		}
	})
}
