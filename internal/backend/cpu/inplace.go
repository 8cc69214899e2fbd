package cpu

import (
	"slices"

	"github.com/facetclust/facet/internal/backend"
)

// inPlace maps results of a group to scratch inputs that they may overwrite, which halves the
// memory that an operation touches. usedLater says whether another group still needs a buffer.
func (g group) inPlace(usedLater func(*backend.Buffer) bool) map[*backend.Buffer]*backend.Buffer {
	inputOf := map[*backend.Buffer]*backend.Buffer{}
	for i, op := range g.ops {
		out, inputs := elementwise(op)
		if len(sharing([]backend.Matrix{out}, operandsOf(g.ops[:i]))) > 0 {
			continue
		}
		for _, in := range inputs {
			if liesAs(in, out) && in.Buffer.Memory == nil && !usedLater(in.Buffer) && g.endsAt(i, in) {
				inputOf[out.Buffer] = in.Buffer
				break
			}
		}
	}
	return inputOf
}

// elementwise returns an operation's result, and the inputs whose elements it no longer needs once it has written them there.
func elementwise(op backend.Op) (out backend.Matrix, inputs []backend.Matrix) {
	switch op := op.(type) {
	case backend.Map:
		return op.Out, []backend.Matrix{op.A, op.B}
	case backend.BatchNormGrad:
		if op.DOut.Buffer != op.Of.X.Buffer { // X is read once more at the end.
			return op.DX, []backend.Matrix{op.DOut}
		}
	}
	return backend.Matrix{}, nil
}

// liesAs says whether two matrices have the same place in buffers of one size.
func liesAs(a, b backend.Matrix) bool {
	return a.Buffer != nil && a.Buffer != b.Buffer && a.Buffer.Size == b.Buffer.Size && sameShape(a, b) && a.Offset == b.Offset && a.Stride == b.Stride
}

// endsAt says whether the group is done with a part of m's buffer as soon as operation i has read that part.
func (g group) endsAt(i int, m backend.Matrix) bool {
	needed := operandsOf(g.ops[i+1:])
	if product, ok := g.ops[0].(backend.MatMul); ok {
		needed = append(needed, product.A, product.B, product.Bias)
	}
	otherWindows := slices.DeleteFunc(operandsOf(g.ops), func(other backend.Matrix) bool { return other == m })
	return len(sharing([]backend.Matrix{m}, append(needed, otherWindows...))) == 0
}
