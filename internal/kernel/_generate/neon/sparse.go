package main

// sparseSide is the depth and the width of a panel of the sparse product.
const sparseSide = 64

// compress writes every entry at the end of the list, and keeps it unless it is zero. So no branch depends on the data.
func compress() {
	const unroll = 8
	function("compressNEON", "func(values *float32, steps, counts *uint8, src *float32, rows int) int", func() {
		values, steps, counts := parameter("values"), parameter("steps"), parameter("counts")
		src, rows, total := parameter("src"), parameter("rows"), clone("ZR")
		repeat(rows, 1, func() {
			before, step, pair := clone(total), clone("ZR"), [2]general{newGeneral(), newGeneral()}
			entries := label("entries")
			for range unroll / len(pair) {
				emit("LDPW.P 8(%s), (%s, %s)", src, pair[0], pair[1])
				for _, value := range pair {
					emit("MOVW %s, (%s)(%s<<2)", value, values, total)
					emit("MOVB %s, (%s)(%s)", step, steps, total)
					emit("TSTW $0x7fffffff, %s", value)
					emit("CINC NE, %s, %s", total, total)
					emit("ADD $1, %s", step)
				}
			}
			emit("CMP $%d, %s", sparseSide, step)
			emit("BNE %s", entries)
			emit("SUB %s, %s, %s", before, total, before)
			emit("MOVB.P %s, 1(%s)", before, counts)
		})
		emit("MOVD %s, %s", total, slot("ret"))
	})
}

func sparseRows() {
	function("sparseRowsNEON", "func(values *float32, steps, counts *uint8, b, c *float32, rows int) int", func() {
		values, steps, counts := parameter("values"), parameter("steps"), parameter("counts")
		b, c, rows, total := parameter("b"), parameter("c"), parameter("rows"), clone("ZR")
		repeat(rows, 1, func() {
			count, next := newGeneral(), newLabel("next")
			emit("MOVBU.P 1(%s), %s", counts, count)
			emit("CBZ %s, %s", count, next)
			emit("ADD %s, %s", count, total)
			sums := loaded(c, 0, sparseSide)
			for col := 0; col < sparseSide; col += cacheLine {
				emit("PRFM %d(%s), PSTL1KEEP", 4*(2*sparseSide+col), c)
			}
			repeat(count, 1, func() {
				row, value := newGeneral(), loaded(values, 0, 1)
				advance(values, 1)
				emit("MOVBU.P 1(%s), %s", steps, row)
				emit("ADD %s<<8, %s, %s", row, b, row) // A row of b is 256 bytes.
				for col := 0; col < sparseSide; col += cacheLine {
					scope(func() {
						fmlaByElement(sums[col/lanes:][:cacheLine/lanes], loaded(row, col, cacheLine), value, 0)
					})
				}
			})
			store(sums, c, 0, sparseSide)
			mark(next)
			advance(c, sparseSide)
		})
		emit("MOVD %s, %s", total, slot("ret"))
	})
}
