package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const guard, guardValue = 70, -12345

// guarded returns random values, and a check that the memory around them is untouched.
func guarded(t *testing.T, random *rand.Rand, n int) (values []float32, check func()) {
	all := slices.Repeat([]float32{guardValue}, n+2*guard)
	values = all[guard : guard+n : guard+n]
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values, func() {
		if slices.ContainsFunc(slices.Concat(all[:guard], all[guard+n:]), func(x float32) bool { return x != guardValue }) {
			t.Fatalf("wrote outside %d values", n)
		}
	}
}

func near(got, want float32, absolute float64) bool {
	g, w := float64(got), float64(want)
	return g == w || math.IsNaN(g) && math.IsNaN(w) || !math.IsInf(w, 0) && math.Abs(g-w) <= absolute+1e-6*math.Abs(w)
}

// Some kernels stream the weights to memory, which takes aligned ones.
func TestAdamDoesNotDependOnAlignment(t *testing.T) {
	const length = 3*cacheLine + 5
	random := rand.New(rand.NewPCG(1, 2))
	values, _ := guarded(t, random, length)
	for _, set := range Available() {
		var want []float32
		for offset := range cacheLine {
			w := Alloc(offset + length)[offset:]
			copy(w, values)
			set.Adam(w, values, make([]float32, length), make([]float32, length), 0.01, 1.2, 0.1, 0.001, 1e-8)
			if offset == 0 {
				want = w
			}
			if !slices.Equal(w, want) {
				t.Errorf("%s: an offset of %d changes the weights", set.Name, offset)
			}
		}
	}
}

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	calls := map[string]func(s *Set, x [][]float32){
		"add":     func(s *Set, x [][]float32) { s.Add(x[0], x[1], x[2]) },
		"sub":     func(s *Set, x [][]float32) { s.Sub(x[0], x[1], x[2]) },
		"mul":     func(s *Set, x [][]float32) { s.Mul(x[0], x[0], x[2]) },
		"div":     func(s *Set, x [][]float32) { s.Div(x[0], x[1], x[2]) },
		"max":     func(s *Set, x [][]float32) { s.Max(x[0], x[1], x[2]) },
		"exp":     func(s *Set, x [][]float32) { s.Exp(x[0], x[1]) },
		"log":     func(s *Set, x [][]float32) { s.Log(x[0], x[1]) },
		"sqrt":    func(s *Set, x [][]float32) { s.Sqrt(x[0], x[1]) },
		"mulAdd":  func(s *Set, x [][]float32) { s.MulAdd(x[0], x[1], x[2], x[3]) },
		"affine":  func(s *Set, x [][]float32) { s.Affine(x[0], x[1], 1.5, -2) },
		"gate":    func(s *Set, x [][]float32) { s.Gate(x[0], x[1], x[2], 0.3, 0.2) },
		"sum":     func(s *Set, x [][]float32) { x[0][0] = s.Sum(x[1]) / 16 },
		"largest": func(s *Set, x [][]float32) { affineGo(x[1], x[1], 1, -9); x[0][0] = s.Largest(x[1]) },
		"adam": func(s *Set, x [][]float32) {
			mulGo(x[3], x[3], x[3])
			s.Adam(x[0], x[1], x[2], x[3], 0.01, 1.2, 0.1, 0.001, 1e-8)
		},
	}
	for _, set := range native() {
		for name, call := range calls {
			t.Run(set.Name+"/"+name, func(t *testing.T) {
				random := rand.New(rand.NewPCG(1, 2))
				for n := 1; n < 70; n++ {
					var got, want [][]float32
					for range 4 {
						values, check := guarded(t, random, n)
						defer check()
						got, want = append(got, values), append(want, slices.Clone(values))
					}
					call(set, got)
					call(portable, want)
					for i := range got {
						if !slices.EqualFunc(got[i], want[i], func(g, w float32) bool { return near(g, w, 1e-6) }) {
							t.Fatalf("length %d, slice %d:\n got %v\nwant %v", n, i, got[i], want[i])
						}
					}
				}
			})
		}
	}
}

func TestExpAndLogOverTheirWholeRange(t *testing.T) {
	inf := float32(math.Inf(1))
	xs := []float32{0, 1, inf, -inf, float32(math.NaN()), math.MaxFloat32, -87, 88}
	for x := float32(2e-38); x < 1e38; x *= 1.013 {
		xs = append(xs, x, -x)
	}
	got, want := make([]float32, len(xs)), make([]float32, len(xs))
	for _, set := range native() {
		for name, twins := range map[string][2]func(dst, a []float32){"exp": {set.Exp, expGo}, "log": {set.Log, logGo}} {
			twins[0](got, xs)
			twins[1](want, xs)
			for i, x := range xs {
				if !near(got[i], want[i], 0) {
					t.Fatalf("%s: %s(%g) = %g, want %g", set.Name, name, x, got[i], want[i])
				}
			}
		}
	}
}

// randomMatrix returns a guarded matrix, perhaps with gaps between its rows.
func randomMatrix(t *testing.T, random *rand.Rand, rows, cols int) Matrix {
	stride := cols + random.IntN(3)
	data, check := guarded(t, random, (rows-1)*stride+cols)
	t.Cleanup(check)
	return Matrix{data, rows, cols, stride}
}

func randomProduct(t *testing.T, random *rand.Rand, rows, cols, depth int) Product {
	matrix := func(rows, cols int, transposed bool) Matrix {
		if transposed {
			rows, cols = cols, rows
		}
		return randomMatrix(t, random, rows, cols)
	}
	p := Product{TransA: random.IntN(2) == 0, TransB: random.IntN(2) == 0, ReLU: random.IntN(2) == 0}
	p.C, p.A, p.B = matrix(rows, cols, false), matrix(rows, depth, p.TransA), matrix(depth, cols, p.TransB)
	p.SparseA, p.SparseB = random.IntN(2) == 0, random.IntN(2) == 0
	maxGo(p.A.Data, p.A.Data, make([]float32, len(p.A.Data)))
	maxGo(p.B.Data, p.B.Data, make([]float32, len(p.B.Data)))
	affineGo(p.B.Data, p.B.Data, 8/float32(depth), 0)
	p.A.Data[0] = -float32(depth) // So that the ReLU has work.
	if random.IntN(2) == 0 {
		p.Bias = matrix(1, cols, false).Data
	}
	return p
}

// plainProduct returns what p.C.Data should hold, the gaps between its rows included.
func plainProduct(p Product, depth int) []float32 {
	at := func(m Matrix, transposed bool, i, j int) float64 {
		if transposed {
			i, j = j, i
		}
		if p.BF16 {
			return float64(math.Float32frombits(toBF16(m.Data[i*m.Stride+j])))
		}
		return float64(m.Data[i*m.Stride+j])
	}
	want := slices.Clone(p.C.Data)
	for i := range p.C.Rows {
		for j := range p.C.Cols {
			sum := 0.0
			for k := range depth {
				sum += at(p.A, p.TransA, i, k) * at(p.B, p.TransB, k, j)
			}
			if p.Bias != nil {
				sum += float64(p.Bias[j])
			}
			if p.ReLU {
				sum = max(sum, 0)
			}
			want[i*p.C.Stride+j] = float32(sum)
		}
	}
	return want
}

func TestProductMatchesThePlainLoopAtAnyThreadCount(t *testing.T) {
	one, three := NewPool(1), NewPool(3)
	defer one.Close()
	defer three.Close()
	for _, set := range Available() {
		t.Run(set.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			serial, threaded := set.NewMultiplier(one), set.NewMultiplier(three)
			shapes := [][3]int{{1, 1, 1}, {12, 128, 256}, {blockRows + 7, 19, 21}, {65, blockRows + 7, 70}, {141, 300, 530}, {7, 200, (keptBlocks + 1) * blockDepth}}
			for range 40 {
				shapes = append(shapes, [3]int{1 + random.IntN(140), 1 + random.IntN(150), 1 + random.IntN(300)})
			}
			for _, shape := range shapes {
				p := randomProduct(t, random, shape[0], shape[1], shape[2])
				want := plainProduct(p, shape[2])
				serial.Multiply(p)
				if !slices.EqualFunc(p.C.Data, want, nearSum) {
					t.Fatalf("shape %v, transposes %v %v: wrong product", shape, p.TransA, p.TransB)
				}
				checkHooks(t, threaded.Multiply, p)
			}
		})
	}
}

func nearSum(got, want float32) bool { return near(got, want, 2e-5+1e-5*math.Abs(float64(want))) }

// checkHooks computes a product twice more. After, and then Then, must see each element once, as C holds it now.
func checkHooks(t *testing.T, multiply func(Product), p Product) {
	want, seen := slices.Clone(p.C.Data), Matrix{slices.Clone(p.C.Data), p.C.Rows, p.C.Cols, p.C.Stride}
	see := func(row, col int, values []float32) {
		addGo(seen.Row(row)[col:][:len(values)], seen.Row(row)[col:], values)
	}
	p.Touched = []Matrix{seen}
	withAfter, withThen := p, p
	withAfter.After = func(from, to, _ int) {
		for row := range seen.Rows {
			see(row, from, p.C.Row(row)[from:to])
		}
	}
	withThen.Then, withThen.C.Data = see, nil
	for hook, hooked := range map[string]Product{"After": withAfter, "Then": withThen} {
		for row := range seen.Rows {
			clear(seen.Row(row))
			clear(p.C.Row(row))
		}
		multiply(hooked)
		if !slices.Equal(seen.Data, want) {
			t.Fatalf("%d×%d: %s sees other values on three threads than one stores", p.C.Rows, p.C.Cols, hook)
		}
	}
}
