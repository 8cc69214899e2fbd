//go:build unix

package kernel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// elementWise calls each kernel whose results depend only on the elements at their own place.
var elementWise = map[string]func(s *Set, x [4][]float32){
	"add":    func(s *Set, x [4][]float32) { s.Add(x[0], x[1], x[2]) },
	"sub":    func(s *Set, x [4][]float32) { s.Sub(x[0], x[1], x[2]) },
	"mul":    func(s *Set, x [4][]float32) { s.Mul(x[0], x[1], x[2]) },
	"div":    func(s *Set, x [4][]float32) { s.Div(x[2], x[1], x[2]) },
	"max":    func(s *Set, x [4][]float32) { s.Max(x[2], x[1], x[2]) },
	"exp":    func(s *Set, x [4][]float32) { s.Exp(x[1], x[1]) },
	"log":    func(s *Set, x [4][]float32) { s.Log(x[1], x[1]) },
	"sqrt":   func(s *Set, x [4][]float32) { s.Sqrt(x[0], x[1]) },
	"mulAdd": func(s *Set, x [4][]float32) { s.MulAdd(x[0], x[1], x[2], x[3]) },
	"affine": func(s *Set, x [4][]float32) { s.Affine(x[0], x[1], 1.5, -2) },
	"gate":   func(s *Set, x [4][]float32) { s.Gate(x[0], x[1], x[2], 0, 0.25) },
	"adam":   func(s *Set, x [4][]float32) { s.Adam(x[0], x[1], x[2], x[3], 0.01, 1.2, 0.1, 0.001, 1e-8) },
}

// fenced returns random values that end where reading or writing faults.
func fenced(t *testing.T, random *rand.Rand, n int) []float32 {
	size := roundUp(4*n, unix.Getpagesize())
	memory, err := unix.Mmap(-1, 0, size+unix.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[size:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	values := unsafe.Slice((*float32)(unsafe.Pointer(&memory[size-4*n])), n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

// identical tells 0 from −0, but not one NaN from another.
func identical(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func TestNEONIsChosen(t *testing.T) {
	if Best() != neon {
		t.Fatalf("chose %s", Best().Name)
	}
}

func TestNEONStaysInItsSlicesAndIgnoresPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 40 {
		for name, call := range elementWise {
			var together, apart [4][]float32
			for i := range together {
				together[i] = fenced(t, random, n)
				apart[i] = slices.Clone(together[i])
			}
			call(neon, together)
			for i := range n {
				call(neon, [4][]float32{apart[0][i : i+1], apart[1][i : i+1], apart[2][i : i+1], apart[3][i : i+1]})
			}
			if !slices.EqualFunc(slices.Concat(together[:]...), slices.Concat(apart[:]...), identical) {
				t.Fatalf("%s of %d:\ntogether %v\n   apart %v", name, n, together, apart)
			}
		}
		if x := fenced(t, random, n); math.Abs(float64(neon.Sum(x)-sumGo(x))) > 1e-5 || neon.Largest(x) != largestGo(x) {
			t.Fatalf("wrong sum or largest of %v", x)
		}
	}
}

func TestNEONTreatsSpecialValuesAsItsTwins(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	special := []float32{0, float32(math.Copysign(0, -1)), 1, -1, inf, -inf, nan}
	for name, call := range elementWise {
		var got, want [4][]float32
		for _, a := range special {
			for _, b := range special {
				for i, x := range [4]float32{1, a, b, 1} {
					got[i], want[i] = append(got[i], x), append(want[i], x)
				}
			}
		}
		call(neon, got)
		call(portable, want)
		// Only finite values other than zero may round differently.
		if !slices.EqualFunc(slices.Concat(got[:]...), slices.Concat(want[:]...), func(g, w float32) bool { return identical(g, w) || math.Abs(float64(g/w-1)) < 1e-6 }) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
	const n = 16 + 4 + 3 // Through each loop.
	for place := range n {
		x := slices.Repeat([]float32{nan}, n)
		x[place] = -5
		if got := neon.Largest(x); got != -5 {
			t.Errorf("largest of %v is %g", x, got)
		}
	}
}

func TestNEONPacksAsThePlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, fast := range []packer{neon.left, neon.right, neon.sparse.panels} {
		plain, lines := packer{width: fast.width}, 2*fast.width
		for depth := 1; depth <= 17; depth++ {
			data := fenced(t, random, lines*depth)
			for _, src := range []operand{{data, depth, 1}, {data, 1, lines}} {
				got, want := fenced(t, random, len(data)), make([]float32, len(data))
				fast.pack(got, src, lines, depth)
				plain.pack(want, src, lines, depth)
				if !slices.Equal(got, want) {
					t.Fatalf("width %d, depth %d, line stride %d: wrong panels", fast.width, depth, src.lineStride)
				}
			}
		}
	}
}

func TestNEONTileKeepsNaNAndStaysInItsPanels(t *testing.T) {
	random, cols := rand.New(rand.NewPCG(9, 10)), neon.right.width
	for depth := 1; depth <= 9; depth++ {
		a, b := fenced(t, random, depth*tileRows), fenced(t, random, depth*cols)
		c, bias := fenced(t, random, tileRows*cols), fenced(t, random, cols)
		a[len(a)-1] = float32(math.NaN())
		neon.tile(depth, &a[0], &b[0], &c[0], cols, &bias[0], 0, 0)
		for i, x := range c {
			if math.IsNaN(float64(x)) != (i/cols == tileRows-1) {
				t.Fatalf("depth %d: just the last row should be NaN: %v", depth, c)
			}
		}
	}
}

func TestPoolFlushesDenormalsOnlyInItsTasks(t *testing.T) {
	// The first has a denormal result, and the second a denormal input.
	products := func() (got [2]float32) {
		neon.Mul(got[:], []float32{0x1p-100, 0x1p-130}, []float32{0x1p-30, 0x1p100})
		return got
	}
	const threads = 3
	pool := NewPool(threads)
	defer pool.Close()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	pool.Run(8*threads, func(_, thread int) {
		// A collection pre-empts every thread. Other goroutines must not get the mode, nor the tasks lose it.
		runtime.GC()
		outside := make(chan [2]float32)
		go func() { outside <- products() }()
		if got := <-outside; math.Float32bits(got[0]) == 0 || got[1] == 0 {
			t.Errorf("another goroutine got %v", got)
		}
		if got := products(); math.Float32bits(got[0]) != 0 || got[1] != 0 {
			t.Errorf("thread %d got %v", thread, got)
		}
	})
	if got := products(); got != [2]float32{0x1p-130, 0x1p-30} {
		t.Errorf("after the tasks, got %v", got)
	}
}
