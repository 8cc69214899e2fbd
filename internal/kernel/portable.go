package kernel

import (
	"math"
	"unsafe"
)

const portableTileCols = 4

var portable = &Set{
	Name: "go",
	Add:  addGo, Sub: subGo, Mul: mulGo, Div: divGo, Max: maxGo,
	Exp: expGo, Log: logGo, Sqrt: sqrtGo,
	MulAdd: mulAddGo, Affine: affineGo, Gate: gateGo,
	Sum: sumGo, Largest: largestGo, Adam: adamGo,
	tile: tileGo, Prefetch: func([]float32) {},
	left: packer{width: tileRows}, right: packer{width: portableTileCols},
	sparse: &sparseKernels{compressGo, sparseRowsGo, packer{width: sparseSide}},
	slabs:  portableSlabs,
	prune:  &pruneKernels{orGo, pickGo, placeGo},
}

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func subGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func divGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func maxGo(dst, a, b []float32) {
	for i := range dst {
		if b[i] > a[i] {
			dst[i] = b[i]
		} else {
			dst[i] = a[i]
		}
	}
}

// expGo gives 0 or infinity just short of float32's range, and so never a denormal.
func expGo(dst, a []float32) {
	for i := range dst {
		switch x := float64(a[i]); {
		case x < -87:
			dst[i] = 0
		case x > 88:
			dst[i] = float32(math.Inf(1))
		default:
			dst[i] = float32(math.Exp(x))
		}
	}
}

func logGo(dst, a []float32) {
	for i := range dst {
		dst[i] = float32(math.Log(float64(a[i])))
	}
}

func sqrtGo(dst, a []float32) {
	for i := range dst {
		dst[i] = float32(math.Sqrt(float64(a[i])))
	}
}

func mulAddGo(dst, a, b, c []float32) {
	for i := range dst {
		dst[i] = a[i]*b[i] + c[i]
	}
}

func affineGo(dst, a []float32, p, q float32) {
	for i := range dst {
		dst[i] = a[i]*p + q
	}
}

func gateGo(dst, a, b []float32, p, q float32) {
	for i := range dst {
		if b[i] > p {
			dst[i] = a[i]
		} else {
			dst[i] = a[i] * q
		}
	}
}

func sumGo(a []float32) float32 {
	sum := 0.0
	for _, x := range a {
		sum += float64(x)
	}
	return float32(sum)
}

// largestGo passes over NaN.
func largestGo(a []float32) float32 {
	largest := float32(math.Inf(-1))
	for _, x := range a {
		if x > largest {
			largest = x
		}
	}
	return largest
}

func adamGo(w, g, m, v []float32, rate, correction, gain1, gain2, epsilon float32) {
	for i := range w {
		m[i] += gain1 * (g[i] - m[i])
		v[i] += gain2 * (g[i]*g[i] - v[i])
		w[i] -= rate * (m[i] / (float32(math.Sqrt(float64(v[i])))*correction + epsilon))
	}
}

// tileKernel sets a tile of c to max(floor, start + aᵀb), where a and b are packed
// panels. A startStride of 0 repeats one row, such as a bias.
type tileKernel func(depth int, a, b, c *float32, cStride int, start *float32, startStride int, floor float32)

func tileGo(depth int, a, b, c *float32, cStride int, start *float32, startStride int, floor float32) {
	const cols = portableTileCols
	as, bs := unsafe.Slice(a, depth*tileRows), unsafe.Slice(b, depth*cols)
	cs, starts := unsafe.Slice(c, (tileRows-1)*cStride+cols), unsafe.Slice(start, (tileRows-1)*startStride+cols)
	// Two rows at a time, so that the sums stay in registers.
	for i := 0; i < tileRows; i += 2 {
		var s0, s1, s2, s3, t0, t1, t2, t3 float32
		for k := range depth {
			x, y := (*[2]float32)(as[k*tileRows+i:]), (*[cols]float32)(bs[k*cols:])
			s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[0]*y[1], s2+x[0]*y[2], s3+x[0]*y[3]
			t0, t1, t2, t3 = t0+x[1]*y[0], t1+x[1]*y[1], t2+x[1]*y[2], t3+x[1]*y[3]
		}
		for j, sum := range [2 * cols]float32{s0, s1, s2, s3, t0, t1, t2, t3} {
			row, col := i+j/cols, j%cols
			cs[row*cStride+col] = max(floor, starts[row*startStride+col]+sum)
		}
	}
}

func compressGo(values *float32, steps, counts *uint8, src *float32, rows int) int {
	size := rows * sparseSide
	vs, ss, cs := unsafe.Slice(values, size), unsafe.Slice(steps, size), unsafe.Slice(counts, rows)
	clear(cs)
	total := 0
	for i, x := range unsafe.Slice(src, size) {
		if x != 0 {
			vs[total], ss[total] = x, uint8(i%sparseSide)
			cs[i/sparseSide]++
			total++
		}
	}
	return total
}

func sparseRowsGo(values *float32, steps, counts *uint8, b, c *float32, rows int) int {
	bs, cs := unsafe.Slice(b, sparseSide*sparseSide), unsafe.Slice(c, rows*sparseSide)
	total := 0
	for row, count := range unsafe.Slice(counts, rows) {
		from := total
		total += int(count)
		vs, ss, sums := unsafe.Slice(values, total), unsafe.Slice(steps, total), (*[sparseSide]float32)(cs[row*sparseSide:])
		for i := from; i < total; i++ {
			for j, y := range (*[sparseSide]float32)(bs[int(ss[i])*sparseSide:]) {
				sums[j] += vs[i] * y
			}
		}
	}
	return total
}
