package cluster

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

func TestOnlyADipInTheDensityIsAGap(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), linear.NewMultiplier(1)
	defer m.Close()
	apart := func(distance float64) func() float64 {
		return func() float64 { return distance*(float64(random.IntN(2))-0.5) + random.NormFloat64() }
	}
	for name, c := range map[string]struct {
		rows, cols int
		first      func() float64
		// nuisance is the deviation of the second column, which says nothing of the groups.
		nuisance, low, high float64
	}{
		"halves of a normal cloud":    {800, 10, apart(0), 1, 2.4, 2.9},
		"halves of a uniform cloud":   {800, 10, func() float64 { return 4 * (random.Float64() - 0.5) }, 1, 3.2, 3.6},
		"halves of a few wide rows":   {20, 32, apart(0), 1, 0, 2},
		"two clusters":                {400, 10, apart(8), 1, 7, 9},
		"two clusters and a gradient": {800, 10, apart(8), 5, 6, 9},
	} {
		points := matrix.New(c.rows, c.cols)
		var a, b []int
		for i := range c.rows {
			for j := range c.cols {
				points.Row(i)[j] = float32(random.NormFloat64())
			}
			points.Row(i)[0], points.Row(i)[1] = float32(c.first()), points.Row(i)[1]*float32(c.nuisance)
			if points.Row(i)[0] > 0 {
				a = append(a, i)
			} else {
				b = append(b, i)
			}
		}
		gap := MeasureGap(m, points, a, b)
		if math.IsNaN(gap.Width) || gap.Width < c.low || gap.Width > c.high || gap.Certainty() > 1 != (c.low > 4) {
			t.Errorf("%s: got %+v, want a width from %v to %v", name, gap, c.low, c.high)
		}
	}
}
