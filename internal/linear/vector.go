package linear

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// Dot returns the inner product of two vectors, summed in float64.
func Dot(a, b []float32) float64 {
	// One sum would wait on itself.
	var sum0, sum1, sum2, sum3 float64
	for b = b[:len(a)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum0 += float64(a[0]) * float64(b[0])
		sum1 += float64(a[1]) * float64(b[1])
		sum2 += float64(a[2]) * float64(b[2])
		sum3 += float64(a[3]) * float64(b[3])
	}
	for j, x := range a {
		sum0 += float64(x) * float64(b[j])
	}
	return sum0 + sum1 + (sum2 + sum3)
}

// quickDot is Dot on the vector kernels. It sums runs as long as scratch in float32.
func quickDot(a, b, scratch []float32) float32 {
	var sum float64
	for from := 0; from < len(a); from += len(scratch) {
		run := scratch[:min(len(scratch), len(a)-from)]
		kernels.Mul(run, a[from:], b[from:])
		sum += float64(kernels.Sum(run))
	}
	return float32(sum)
}

// Length returns a vector's Euclidean length.
func Length(a []float32) float64 { return math.Sqrt(Dot(a, a)) }

// Scale multiplies a vector by a factor, in place.
func Scale(a []float32, factor float64) {
	for j, x := range a {
		a[j] = float32(float64(x) * factor)
	}
}

// Normalise gives a vector a length of 1, in place. Zeros stay as they are.
func Normalise(a []float32) {
	if length := Length(a); length > 0 {
		Scale(a, 1/length)
	}
}

// AddScaled adds factor times b to a.
func AddScaled(a []float32, factor float32, b []float32) {
	a = a[:len(b)]
	for j, x := range b {
		a[j] += factor * x
	}
}

// Add adds b to a.
func Add(a, b []float32) { kernels.Add(a[:len(b)], a, b) }

// Mul multiplies a by b, element by element.
func Mul(a, b []float32) { kernels.Mul(a[:len(b)], a, b) }

// Shift subtracts offsets from a, and then divides it, element by element.
func Shift(a, offsets, divisors []float32) {
	kernels.Sub(a[:len(offsets)], a, offsets)
	kernels.Div(a[:len(divisors)], a, divisors)
}

// SoftmaxColumns adds an offset to each row of log-likelihoods, and turns each column into shares, in place. It returns the rows' sums.
func SoftmaxColumns(m matrix.Dense, offsets []float32) (sums []float32) {
	// Smaller shares count nothing, and would slow the CPU once they underflow.
	const lowest = -30
	highest := slices.Repeat([]float32{-math.MaxFloat32}, m.Cols)
	for c, offset := range offsets {
		kernels.Affine(m.Row(c), m.Row(c), 1, offset)
		kernels.Max(highest, highest, m.Row(c))
	}
	floor, totals := slices.Repeat([]float32{lowest}, m.Cols), make([]float32, m.Cols)
	for c := range offsets {
		row := m.Row(c)
		kernels.Sub(row, row, highest)
		kernels.Max(row, row, floor)
		kernels.Exp(row, row)
		Add(totals, row)
	}
	for c := range offsets {
		kernels.Div(m.Row(c), m.Row(c), totals)
		sums = append(sums, kernels.Sum(m.Row(c)))
	}
	return sums
}
