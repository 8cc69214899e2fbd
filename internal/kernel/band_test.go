package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestColumnWorkMatchesItsTwins(t *testing.T) {
	// results runs all of the work on the same random values, whatever the set.
	results := func(set *Set, rows, cols int) []float32 {
		random, c := rand.New(rand.NewPCG(7, 8)), set.NewColumns()
		vector := func() []float32 { return randomMatrix(t, random, 1, cols).Data }
		matrix := func() *Matrix { m := randomMatrix(t, random, rows, cols); return &m }
		n := &Norm{X: *matrix(), Gamma: vector(), Beta: vector(), Slope: 0.2, Epsilon: 0.1, Mean: vector(), InvStd: vector()}
		out, dx, gated, squares, dGamma, dBeta, sums := matrix(), matrix(), matrix(), vector(), vector(), vector(), vector()
		c.Normalise(out, squares, n, 0, cols)
		c.NormGrad(dx, dGamma, dBeta, matrix(), n, 0, cols)
		c.Gate(gated, matrix(), matrix(), 0.5, 0, cols)
		c.Sums(sums, gated, 0, cols)
		return slices.Concat(out.Data, squares, n.Mean, n.InvStd, dx.Data, dGamma, dBeta, gated.Data, sums)
	}
	for _, set := range native() {
		t.Run(set.Name, func(t *testing.T) {
			for _, shape := range [][2]int{{1, 16}, {2, 17}, {7, 48}, {33, 79}} {
				got, want := results(set, shape[0], shape[1]), results(portable, shape[0], shape[1])
				if !slices.EqualFunc(got, want, func(g, w float32) bool { return near(g, w, 1e-5) }) {
					t.Errorf("shape %v:\n got %v\nwant %v", shape, got, want)
				}
			}
		})
	}
}
