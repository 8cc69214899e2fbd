//go:build cuda && linux

package cuda

import "github.com/facetclust/facet/internal/backend"

// gemm is a product as cuBLAS computes it, without the bias and the ReLU.
type gemm struct {
	backend.MatMul
	operandType, compute int
	workspace            *backend.Buffer
}

func (o gemm) Operands() (written, read []backend.Matrix) {
	return []backend.Matrix{o.Out, {Buffer: o.workspace}}, []backend.Matrix{o.A, o.B}
}

// finishProduct applies a product's bias and ReLU, in place.
type finishProduct struct{ backend.MatMul }

func (o finishProduct) Operands() (written, read []backend.Matrix) {
	return []backend.Matrix{o.Out}, []backend.Matrix{o.Bias}
}

// toBFloat16 rounds a matrix. The stride of out counts 16-bit values.
type toBFloat16 struct{ out, a backend.Matrix }

func (o toBFloat16) Operands() (written, read []backend.Matrix) {
	return []backend.Matrix{o.out}, []backend.Matrix{o.a}
}

// lower replaces each product with the launches that make it up.
func (d *device) lower(ops []backend.Op) []backend.Op {
	var lowered []backend.Op
	round := func(a backend.Matrix) backend.Matrix {
		stride := ceilDiv(a.Cols, 8) * 8 // Tensor cores want rows on 16 bytes.
		out := backend.Matrix{Buffer: &backend.Buffer{Size: a.Rows * stride / 2}, Rows: a.Rows, Cols: a.Cols, Stride: stride}
		lowered = append(lowered, toBFloat16{out, a})
		return out
	}
	products := 0
	for _, op := range ops {
		product, ok := op.(backend.MatMul)
		if !ok {
			lowered = append(lowered, op)
			continue
		}
		g := gemm{product, typeFloat32, computeFloat32, d.workspaces[products%len(d.workspaces)]}
		products++
		switch {
		case product.Exact:
		case d.precision == backend.Auto:
			g.compute = computeTF32
		case d.precision == backend.BF16:
			g.A, g.B, g.operandType = round(g.A), round(g.B), typeBFloat16
		}
		lowered = append(lowered, g)
		if product.Bias.Buffer != nil || product.ReLU {
			lowered = append(lowered, finishProduct{product})
		}
	}
	return lowered
}

// multiply asks for Outᵀ = Bᵀ·Aᵀ, since cuBLAS reads a row-major matrix as its transpose.
func (l launcher) multiply(op gemm) error {
	depth := op.A.Cols
	if op.TransA {
		depth = op.A.Rows
	}
	if err := cublas.SetWorkspace(l.blas, op.workspace.Memory.(address), bytes(workspaceSize)).to("multiply"); err != nil {
		return err
	}
	one, zero := float32(1), float32(0)
	return cublas.GemmEx(l.blas, flag(op.TransB), flag(op.TransA), op.Out.Cols, op.Out.Rows, depth,
		&one, l.address(op.B), op.operandType, op.B.Stride, l.address(op.A), op.operandType, op.A.Stride,
		&zero, l.address(op.Out), typeFloat32, op.Out.Stride, op.compute, defaultGemmRoutine).to("multiply")
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}
