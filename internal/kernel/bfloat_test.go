package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// roundings holds bits before and after. Ties go to the even neighbour, the largest
// numbers to infinity, and no NaN becomes a number.
var roundings = [][2]uint32{
	{0, 0}, {0x80000000, 0x80000000}, {0x3f807fff, 0x3f800000}, {0x3f808000, 0x3f800000}, {0x3f808001, 0x3f810000},
	{0xbf818000, 0xbf820000}, {0x3fffffff, 0x40000000}, {0x7f7fffff, 0x7f800000}, {0xff800000, 0xff800000},
	{0x7f800001, 0x7fc00000}, {0xffffffff, 0xffff0000},
}

func TestRoundingToBF16(t *testing.T) {
	rounders := map[string]func(dst, a []float32){"twin": roundGo}
	for _, set := range native() {
		if set.round != nil {
			rounders[set.Name] = set.round
		}
	}
	for n := range 50 {
		var values []float32
		var rounded []uint32
		for i := range n {
			c := roundings[i%len(roundings)]
			values, rounded = append(values, math.Float32frombits(c[0])), append(rounded, c[1])
		}
		got, check := guarded(t, rand.New(rand.NewPCG(1, 2)), n)
		expect := func(kernel string, want []uint32) {
			if !slices.EqualFunc(got, want, func(g float32, w uint32) bool { return math.Float32bits(g) == w }) {
				t.Fatalf("%s of %d values gives %x, want the bits %x", kernel, n, got, want)
			}
		}
		for name, round := range rounders {
			round(got, values)
			expect(name+" round", rounded)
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
			shapes := [][3]int{{1, 1, 1}, {1, 9, 3}, {32, 128, slabDepth}, {slabRows + 3, 70, 65}, {13, 140, 2*slabDepth + 1}, {70, 130, slabDepth + 19}, {70, handedSize/blockDepth + 9, 20}}
			for range 20 {
				shapes = append(shapes, [3]int{1 + random.IntN(140), 1 + random.IntN(150), 1 + random.IntN(100)})
			}
			for _, shape := range shapes {
				p := randomProduct(t, random, shape[0], shape[1], shape[2])
				p.BF16 = true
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
