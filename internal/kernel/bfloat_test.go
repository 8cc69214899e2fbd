package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRoundingToBF16(t *testing.T) {
	// Ties go to the even neighbour, the largest numbers to infinity, and no NaN becomes a number.
	cases := [][2]uint32{
		{0, 0}, {0x80000000, 0x80000000}, {0x3f807fff, 0x3f800000}, {0x3f808000, 0x3f800000}, {0x3f808001, 0x3f810000},
		{0xbf818000, 0xbf820000}, {0x3fffffff, 0x40000000}, {0x7f7fffff, 0x7f800000}, {0xff800000, 0xff800000},
		{0x7f800001, 0x7fc00000}, {0xffffffff, 0xffff0000},
	}
	rounders := map[string]func(dst, a []float32){"twin": roundGo}
	for _, set := range native() {
		if set.round != nil {
			rounders[set.Name] = set.round
		}
	}
	for n := range 50 {
		var low, high []float32
		var rounded, paired []uint32
		for i := range n {
			a, b := cases[i%len(cases)], cases[i*3%len(cases)]
			low, high = append(low, math.Float32frombits(a[0])), append(high, math.Float32frombits(b[0]))
			rounded, paired = append(rounded, a[1]), append(paired, b[1]|a[1]>>16)
		}
		got, check := guarded(t, rand.New(rand.NewPCG(1, 2)), n)
		expect := func(kernel string, want []uint32) {
			if !slices.EqualFunc(got, want, func(g float32, w uint32) bool { return math.Float32bits(g) == w }) {
				t.Fatalf("%s of %d values gives %x, want the bits %x", kernel, n, got, want)
			}
		}
		for name, round := range rounders {
			round(got, low)
			expect(name+" round", rounded)
		}
		for _, set := range Available() {
			if set.pairs != nil {
				set.pairs.pair(got, low, high)
				expect(set.Name+" pair", paired)
			}
		}
		check()
	}
}

func TestBF16ProductIsThePlainLoopOnRoundedOperands(t *testing.T) {
	one, three := NewPool(1), NewPool(3)
	defer one.Close()
	defer three.Close()
	for _, set := range Available() {
		t.Run(set.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			serial, threaded := set.NewMultiplier(one), set.NewMultiplier(three)
			shapes := [][3]int{{1, 1, 1}, {1, 9, 3}, {12, 128, 2 * blockDepth}, {259, 70, 65}, {13, 140, 4*blockDepth + 1}, {70, 130, 2*blockDepth + 19}}
			for range 20 {
				shapes = append(shapes, [3]int{1 + random.IntN(140), 1 + random.IntN(150), 1 + random.IntN(100)})
			}
			for _, shape := range shapes {
				p := randomProduct(t, random, shape[0], shape[1], shape[2])
				rounded := p
				rounded.A.Data, rounded.B.Data = slices.Clone(p.A.Data), slices.Clone(p.B.Data)
				roundGo(rounded.A.Data, p.A.Data)
				roundGo(rounded.B.Data, p.B.Data)
				want := plainProduct(rounded, shape[2])
				p.BF16 = true
				serial.Multiply(p)
				if !slices.EqualFunc(p.C.Data, want, nearSum) {
					t.Fatalf("shape %v, transposes %v %v: wrong product", shape, p.TransA, p.TransB)
				}
				checkHooks(t, threaded.Multiply, p)
			}
		})
	}
}
