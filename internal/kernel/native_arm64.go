package kernel

var neon = &Set{
	Name: "neon",
	Add:  addNEON, Sub: subNEON, Mul: mulNEON, Div: divNEON, Max: maxNEON,
	Exp: expNEON, Log: logNEON, Sqrt: sqrtNEON,
	MulAdd: mulAddNEON, Affine: affineNEON, Gate: gateNEON,
	Sum: sumNEON, Largest: largestNEON, Adam: adamNEON,
	tile: tileNEON, Prefetch: prefetchNEON, repel: repelNEON,
	left:   packer{width: tileRows, rows: packRows6NEON, columns: packColumns6NEON, group: tileRows},
	right:  packer{width: 16, rows: packRows16NEON, columns: packColumns8NEON, group: 8},
	sparse: &sparseKernels{compressNEON, sparseRowsNEON, packer{width: sparseSide, rows: packRows64NEON, columns: packColumns8NEON, group: 8}},
	bands:  &bandKernels{bandSumsNEON, bandSquaresNEON, bandGateNEON, bandActivateNEON, bandActivateGradNEON, bandNormGradNEON},
}

// native asks the CPU nothing: Go itself needs NEON on arm64, and the kernels use only ARMv8.0.
func native() []*Set { return []*Set{neon} }

// flushDenormals makes this thread treat denormal inputs and results as zero. It returns the
// mode to restore. The runtime does not save the mode, so the goroutine must be locked to its thread.
func flushDenormals() (mode uint32) {
	const flushToZero = 1 << 24
	mode = getFPCR()
	setFPCR(mode | flushToZero)
	return mode
}

func restoreDenormals(mode uint32) { setFPCR(mode) }
