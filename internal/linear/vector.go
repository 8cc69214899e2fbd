package linear

import "math"

// Dot returns the inner product of two vectors, summed in float64.
func Dot(a, b []float32) float64 {
	var sum float64
	for j, x := range a {
		sum += float64(x) * float64(b[j])
	}
	return sum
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
	for j, x := range b {
		a[j] += factor * x
	}
}
