// Package kernel holds the arithmetic of the CPU: matrix products, vector maths,
// and the pool of workers that runs them.
//
// Each kernel has a pure-Go twin, named with the suffix Go, which is also its definition.
// A set's results depend neither on the number of threads nor on an element's
// place in its slice. Different sets round differently.
package kernel

//go:generate go run -C _generate . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

// Set is the kernels of one instruction set. The first slice of a call sets the
// length, and the others must be no shorter. A result may overwrite an input.
type Set struct {
	Name string
	// FastBF16 says that products are faster in bfloat16 than in float32.
	FastBF16 bool

	Add, Sub, Mul, Div, Max func(dst, a, b []float32)
	Exp, Log, Sqrt          func(dst, a []float32)
	MulAdd                  func(dst, a, b, c []float32)
	Affine                  func(dst, a []float32, p, q float32)
	Gate                    func(dst, a, b []float32, p, q float32)
	Sum, Largest            func(a []float32) float32
	Adam                    adamKernel
	// Prefetch starts to bring x into cache.
	Prefetch func(x []float32)

	tile tileKernel
	// left and right pack the two operands of a product.
	left, right packer
	// sparse is nil for AVX-512 without bfloat16, where listing entries pays only past 60% zeros, and few operands have so many.
	sparse *sparseKernels
	// slabs is nil without instructions for bfloat16. round serves then, or its twin if that is nil too.
	slabs *slabKernels
	round func(dst, a []float32)
	// prune may be nil, since its twins would cost more than it saves.
	prune *pruneKernels
	// bands, rows and repel may be nil, and the twins then serve.
	bands *bandKernels
	rows  func(dst, b []float32, stride int, rows []int32, factors []float32)
	repel func(mass, x, y []float32, atX, atY float32) (forceX, forceY, closeness float32)
}

type adamKernel = func(w, g, m, v []float32, rate, correction, gain1, gain2, epsilon float32)

// Available lists the sets that this CPU can run, the fastest first.
func Available() []*Set { return append(native(), portable) }

// Best returns the fastest set that this CPU can run.
func Best() *Set { return Available()[0] }
