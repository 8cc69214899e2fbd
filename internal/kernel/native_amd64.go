package kernel

import "golang.org/x/sys/cpu"

var packLeft = packer{width: tileRows, rows: packRows6AVX2, columns: packColumns6, group: tileRows}

// bandsAVX2 serves AVX-512 too, since its work waits on memory.
var bandsAVX2 = &bandKernels{bandSumsAVX2, bandSquaresAVX2, bandGateAVX2, bandActivateAVX2, bandActivateGradAVX2, bandNormGradAVX2}

var avx512 = &Set{
	Name: "avx512",
	Add:  addAVX512, Sub: subAVX512, Mul: mulAVX512, Div: divAVX512, Max: maxAVX512,
	Exp: expAVX512, Log: logAVX512, Sqrt: sqrtAVX512,
	MulAdd: mulAddAVX512, Affine: affineAVX512, Gate: gateAVX512,
	Sum: sumAVX512, Largest: largestAVX512, Adam: aligned(adamAVX512), rows: addRowsAVX512,
	tile: tileAVX512, Prefetch: prefetch, bands: bandsAVX2, prune: &pruneKernels{orAVX512, pickAVX512, placeAVX512}, round: roundAVX2, repel: repelAVX2,
	left: packLeft, right: packer{width: 64, rows: packRows64AVX512, columns: packColumns8, group: 8},
}

var (
	leftSlabs  = slabPacker{leftOfLinesAVX512, leftOfStepsAVX512}
	rightSlabs = slabPacker{rightOfLinesAVX512, rightOfStepsAVX512}
)

// avx512BF16 is above all the set of Zen 4 and later.
var avx512BF16 = func() *Set {
	s := *avx512
	s.Name, s.slabs = "avx512bf16", &slabKernels{leftSlabs, rightSlabs, squareAVX512, func() {}, func() {}, 0.25}
	s.sparse = &sparseKernels{compressAVX2, sparseRowsAVX512, s.right}
	// A Xeon with AMX runs these kernels no faster than those of float32.
	s.FastBF16 = !cpu.X86.HasAMXBF16
	return &s
}()

// amx keeps its state in the thread, from configureAMX to releaseAMX. Pool locks a task to its thread,
// and the system saves the tiles when it handles a signal, as Go's preemption is, or switches threads.
var amx = func() *Set {
	s := *avx512BF16
	s.Name, s.slabs, s.FastBF16 = "amx", &slabKernels{leftSlabs, rightSlabs, squareAMX, configureAMX, releaseAMX, tileCost}, true
	return &s
}()

var avx2 = &Set{
	Name: "avx2",
	Add:  addAVX2, Sub: subAVX2, Mul: mulAVX2, Div: divAVX2, Max: maxAVX2,
	Exp: expAVX2, Log: logAVX2, Sqrt: sqrtAVX2,
	MulAdd: mulAddAVX2, Affine: affineAVX2, Gate: gateAVX2,
	Sum: sumAVX2, Largest: largestAVX2, Adam: aligned(adamAVX2), rows: addRowsAVX2,
	tile: tileAVX2, Prefetch: prefetch, bands: bandsAVX2, prune: &pruneKernels{orAVX2, pickAVX2, placeAVX2}, round: roundAVX2, repel: repelAVX2,
	left: packLeft, right: packer{width: 16, rows: packRows16AVX2, columns: packColumns8, group: 8},
	sparse: &sparseKernels{compressAVX2, sparseRowsAVX2, packer{width: sparseSide, rows: packRows64AVX2, columns: packColumns8, group: 8}},
}

// aligned completes a kernel whose w, if it fills a vector, must start on a cache line.
func aligned(adam adamKernel) adamKernel {
	return func(w, g, m, v []float32, rate, correction, gain1, gain2, epsilon float32) {
		const partOfAVector = 7
		head := min(toBoundary(w, cacheLine), len(w))
		for from := 0; from < head; from += partOfAVector {
			adam(w[from:min(from+partOfAVector, head)], g[from:], m[from:], v[from:], rate, correction, gain1, gain2, epsilon)
		}
		adam(w[head:], g[head:], m[head:], v[head:], rate, correction, gain1, gain2, epsilon)
	}
}

func native() (sets []*Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasPOPCNT {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		if cpu.X86.HasAVX512BF16 && cpu.X86.HasAVX512BW {
			if cpu.X86.HasAMXTile && cpu.X86.HasAMXBF16 && tilesPermitted() {
				sets = append(sets, amx)
			}
			sets = append(sets, avx512BF16)
		}
		sets = append(sets, avx512)
	}
	return append(sets, avx2)
}

// flushDenormals makes this thread treat denormal numbers as zero, since some CPUs
// take a hundred times longer on them. It returns the mode to restore.
func flushDenormals() (mode uint32) {
	const flushToZero, denormalsAreZero = 1 << 15, 1 << 6
	mode = getMXCSR()
	setMXCSR(mode | flushToZero | denormalsAreZero)
	return mode
}

func restoreDenormals(mode uint32) { setMXCSR(mode) }
