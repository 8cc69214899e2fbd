package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// eachSetting runs a benchmark on one thread and on two, in float32 and, where that is faster, in bfloat16.
// bench/compare.py reads the names.
func eachSetting(b *testing.B, benchmark func(b *testing.B, pool *Pool, bf16 bool)) {
	precisions := []string{"f32"}
	if Best().FastBF16 {
		precisions = append(precisions, "bf16")
	}
	for _, precision := range precisions {
		for threads := 1; threads <= 2; threads++ {
			b.Run(fmt.Sprintf("%s/threads=%d", precision, threads), func(b *testing.B) {
				pool := NewPool(threads)
				defer pool.Close()
				benchmark(b, pool, precision == "bf16")
			})
		}
	}
}

func randomValues(size int) []float32 {
	values := Alloc(size)
	for i := range values {
		values[i] = rand.Float32() - 0.5
	}
	return values
}

// BenchmarkLimit measures the arithmetic limit: the sum of each thread's best rate, in bursts of
// the tile kernel that stay in the first-level cache.
func BenchmarkLimit(b *testing.B) {
	const calls, panelSize = 200, 6 << 10
	eachSetting(b, func(b *testing.B, pool *Pool, bf16 bool) {
		set := Best()
		width := set.right.width
		depth, slabs := min(blockDepth, panelSize/width), panelSize/slabSize/2
		left, right, best := randomValues(panelSize), randomValues(panelSize), make([]float64, pool.Threads())
		operations, burst := 2*calls*tileRows*width*depth, func(c *float32) {
			for range calls {
				set.tile(depth, &left[0], &right[0], c, width, &zeros[0], 0, 0)
			}
		}
		if bf16 {
			roundGo(left, left) // Any other low half could be a NaN.
			roundGo(right, right)
			operations, burst = 2*calls*slabs*slabSide*slabSide*slabSide, func(c *float32) {
				set.slabs.begin()
				defer set.slabs.end()
				for range calls {
					set.slabs.square(slabs, &left[0], &right[0], c, slabSide, false, nil, 0)
				}
			}
		}
		for b.Loop() {
			pool.Run(pool.Threads(), func(task, _ int) {
				c, start := Alloc(slabSide*slabSide), time.Now()
				burst(&c[0])
				best[task] = max(best[task], float64(operations)/time.Since(start).Seconds()/1e9)
			})
		}
		total := 0.0
		for _, rate := range best {
			total += rate
		}
		b.ReportMetric(total, "GFLOP/s")
	})
}

// BenchmarkProduct times the three products of a 1024×1024 layer on a batch of 256, packing
// included. The sparse ones have half zeros in an operand, and count them as if multiplied.
func BenchmarkProduct(b *testing.B) {
	// The engine pads its rows likewise.
	batch := func() Matrix { return Matrix{randomValues(256 * 1040), 256, 1024, 1040} }
	x, y, gated, out := batch(), batch(), batch(), batch()
	w, dw := Matrix{randomValues(1 << 20), 1024, 1024, 1024}, Matrix{Alloc(1 << 20), 1024, 1024, 1024}
	gateGo(gated.Data, gated.Data, gated.Data, 0, 0)
	for _, c := range []struct {
		name string
		Product
	}{
		{"forward", Product{C: out, A: x, B: w, TransB: true}},
		{"input-gradient", Product{C: out, A: y, B: w}},
		{"weight-gradient", Product{C: dw, A: y, B: x, TransA: true}},
		{"sparse-forward", Product{C: out, A: gated, B: w, TransB: true, SparseA: true}},
		{"sparse-weight-gradient", Product{C: dw, A: y, B: gated, TransA: true, SparseB: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			eachSetting(b, func(b *testing.B, pool *Pool, bf16 bool) {
				m, p, rates := Best().NewMultiplier(pool), c.Product, []float64(nil)
				p.BF16 = bf16
				for b.Loop() {
					start := time.Now()
					m.Multiply(p)
					rates = append(rates, 2*256*1024*1024/time.Since(start).Seconds()/1e9)
				}
				slices.Sort(rates)
				b.ReportMetric(rates[len(rates)/2], "GFLOP/s")
				b.ReportMetric(rates[len(rates)-1], "best-GFLOP/s")
			})
		})
	}
}
