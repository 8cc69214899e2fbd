package kernel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
)

func sameBits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func slabPackers(k *slabKernels) [4]packKernel {
	return [...]packKernel{k.left.ofLines, k.left.ofSteps, k.right.ofLines, k.right.ofSteps}
}

func TestSlabsArePackedAsByTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, set := range native() {
		if set.slabs == nil {
			continue
		}
		for cols := 1; cols < 70; cols++ {
			src := randomMatrix(t, random, slabSide, cols)
			for _, c := range roundings {
				src.Data[random.IntN(len(src.Data))] = math.Float32frombits(c[0])
			}
			for i, pack := range slabPackers(set.slabs) {
				const apart = slabSize + 5
				got, check := guarded(t, random, ceilDiv(cols, slabSide)*apart)
				want := slices.Clone(got)
				pack(&got[0], &src.Data[0], src.Stride, apart, cols)
				slabPackers(portableSlabs)[i](&want[0], &src.Data[0], src.Stride, apart, cols)
				check()
				if !slices.EqualFunc(got, want, sameBits) {
					t.Fatalf("%s: kernel %d packs %d columns wrongly", set.Name, i, cols)
				}
			}
		}
	}
}

// AMX's state belongs to a thread, and so must survive signals, and goroutines that take turns on few threads.
// Nor may a pool that waits keep its own worker from running.
func TestInterruptionsChangeNoBF16Product(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(3) {
		p := randomProduct(t, rand.New(rand.NewPCG(seed, 1)), 70, 200, slabDepth+40)
		p.BF16 = true
		group.Go(func() {
			pool := NewPool(2)
			defer pool.Close()
			m := Best().NewMultiplier(pool)
			m.Multiply(p)
			want := slices.Clone(p.C.Data)
			p.After = func(int, int, int) { runtime.Gosched() }
			for i := range 5 {
				runtime.ReadMemStats(new(runtime.MemStats)) // It stops the others with signals.
				if m.Multiply(p); !slices.Equal(p.C.Data, want) {
					t.Errorf("product %d differs from the first", i)
				}
			}
		})
	}
	group.Wait()
}
