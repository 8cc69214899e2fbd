//go:build cuda && linux

package cuda

import (
	"fmt"
	"unsafe"

	"github.com/facetclust/facet/internal/backend"
)

// launcher starts operations on a device's stream.
type launcher struct {
	*device
	// Each scratch buffer lies at its offset from scratch.
	scratch address
	offsets map[*backend.Buffer]int
}

func (l launcher) launch(op backend.Op) error {
	switch op := op.(type) {
	case gemm:
		return l.multiply(op)
	case finishProduct:
		return l.kernel("finish_product", perElement(op.Out), op.Out, op.Bias, int32(flag(op.ReLU)))
	case toBFloat16:
		return l.kernel("to_bfloat16", perElement(op.out), op.out, op.a)
	case backend.Map:
		return l.kernel("map", perElement(op.Out), int32(op.Func), op.Out, op.A, op.B, op.P, op.Q)
	case backend.Reduce:
		if op.AlongRows() {
			return l.kernel("reduce_rows", ceilDiv(op.A.Rows*warp, blockThreads), int32(op.Func), op.Out, op.A)
		}
		return l.kernel("reduce_columns", perStrip(op.A), int32(op.Func), op.Out, op.A)
	case backend.BatchNorm:
		return l.kernel("batch_norm", perStrip(op.X), op.Out, op.Mean, op.InvStd, op.RunningMean, op.RunningVar, op.X, op.Gamma, op.Beta, op.Slope)
	case backend.BatchNormGrad:
		of := op.Of
		return l.kernel("batch_norm_grad", perStrip(of.X), op.DX, op.DGamma, op.DBeta, op.DOut, of.Out, of.X, of.Gamma, of.Mean, of.InvStd, of.Slope)
	case backend.Gather:
		return l.kernel("gather", perElement(op.Out), op.Out, op.Index, op.Table)
	case backend.DropMask:
		return l.kernel("drop_mask", perElement(op.Out), op.Out, op.Seed, int32(op.Stream), op.Rate)
	case backend.Adam:
		return l.kernel("adam", perElement(op.Param), op.Param, op.M, op.V, op.Grad, op.Step)
	}
	return fmt.Errorf("the GPU has no operation %T", op)
}

func perElement(m backend.Matrix) (blocks int) { return ceilDiv(m.Rows*m.Cols, blockThreads) }

func perStrip(m backend.Matrix) (blocks int) { return ceilDiv(m.Cols, stripCols) }

// kernelMatrix is the Matrix of kernels.cu.
type kernelMatrix struct {
	data               address
	rows, cols, stride int64
}

// kernel launches a function of kernels.cu, on matrices, int32 and float32 values.
func (l launcher) kernel(name string, blocks int, arguments ...any) error {
	pointers := make([]unsafe.Pointer, len(arguments))
	for i, argument := range arguments {
		switch a := argument.(type) {
		case backend.Matrix:
			pointers[i] = unsafe.Pointer(&kernelMatrix{l.address(a), int64(a.Rows), int64(a.Cols), int64(a.Stride)})
		case int32:
			pointers[i] = unsafe.Pointer(&a)
		case float32:
			pointers[i] = unsafe.Pointer(&a)
		}
	}
	var function handle
	if err := cu.ModuleGetFunction(&function, l.module, name).to("find " + name); err != nil {
		return err
	}
	return cu.LaunchKernel(function, uint32(blocks), 1, 1, blockThreads, 1, 1, 0, l.stream, &pointers[0], nil).to("launch " + name)
}

// address finds an operand's first element. That of an absent one is null.
func (l launcher) address(m backend.Matrix) address {
	if m.Buffer == nil {
		return 0
	}
	if at, persistent := m.Buffer.Memory.(address); persistent {
		return at + address(bytes(m.Offset))
	}
	return l.scratch + address(bytes(l.offsets[m.Buffer]+m.Offset))
}
