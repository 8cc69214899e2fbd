package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// switchOff zeroes most of a matrix's columns, with zeros of either sign.
func switchOff(random *rand.Rand, m Matrix) {
	for col := range m.Cols {
		if random.IntN(4) > 0 {
			for row := range m.Rows {
				m.Row(row)[col] *= 0
			}
		}
	}
}

// prunable returns a random product, in which A, B or the mask may have columns of zeros.
func prunable(t *testing.T, random *rand.Rand) (p Product, depth int) {
	sides := [...]int{1 + random.IntN(100), 1 + random.IntN(100), 1 + random.IntN(100)}
	if random.IntN(2) == 0 {
		sides[random.IntN(len(sides))] += 4 * blockDepth // So that what is left of it fills more than a block.
	}
	rows, cols, depth := sides[0], sides[1], sides[2]
	p = randomProduct(t, random, rows, cols, depth)
	p.BF16 = random.IntN(2) == 0
	if random.IntN(2) == 0 {
		p.Bias = nil
	}
	p.Mask = randomMatrix(t, random, rows, cols)
	affineGo(p.A.Data, p.A.Data, -1, 0)
	for _, m := range []Matrix{p.A, p.B, p.Mask} {
		if random.IntN(3) > 0 {
			switchOff(random, m)
		}
	}
	return p, depth
}

// pruning returns a function that prunes every product, whether that pays or not.
func pruning(set *Set, pool *Pool) func(Product) {
	r := &set.NewMultiplier(pool).pruner
	return func(p Product) {
		r.survey(&p, 0, 0)
		r.multiply(p)
	}
}

func TestPrunedProductMatchesThePlainLoopAtAnyThreadCount(t *testing.T) {
	one, three := NewPool(1), NewPool(3)
	defer one.Close()
	defer three.Close()
	for _, set := range Available() {
		t.Run(set.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(5, 6))
			serial, threaded := pruning(set, one), pruning(set, three)
			for range 60 {
				p, depth := prunable(t, random)
				want := Matrix{plainProduct(p, depth), p.C.Rows, p.C.Cols, p.C.Stride}
				serial(p)
				for row := range want.Rows {
					for col, mask := range p.Mask.Row(row) {
						if mask == 0 && p.C.Row(row)[col] == 0 {
							want.Row(row)[col] = 0
						}
					}
				}
				if !slices.EqualFunc(p.C.Data, want.Data, nearSum) {
					t.Fatalf("%d×%d×%d, transposes %v %v: wrong product", p.C.Rows, p.C.Cols, depth, p.TransA, p.TransB)
				}
				checkHooks(t, threaded, p)
			}
		})
	}
}

func TestAdaptiveProductFollowsTheZeros(t *testing.T) {
	const side = 512
	pool, random := NewPool(1), rand.New(rand.NewPCG(7, 8))
	defer pool.Close()
	m := portable.NewMultiplier(pool)
	for name, c := range map[string]struct {
		zero    func(col int) bool
		skipped bool
		rows    int
	}{
		"none":          {func(int) bool { return false }, false, side},
		"scattered":     {func(int) bool { return random.IntN(3) > 0 }, true, side},
		"whole columns": {func(col int) bool { return col%2 == 1 }, false, side / 2},
	} {
		x := randomMatrix(t, random, side/4, side)
		for row := range x.Rows {
			for col := range side {
				if c.zero(col) {
					x.Row(row)[col] = 0
				}
			}
		}
		m.MultiplyAdaptively(Product{C: randomMatrix(t, random, side, side), A: x, B: x, TransA: true})
		if m.swapped != c.skipped || m.rows != c.rows {
			t.Errorf("zeros %s: skipped them %v, and computed %d rows; want %v and %d", name, m.swapped, m.rows, c.skipped, c.rows)
		}
	}
}
