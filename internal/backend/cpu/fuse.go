package cpu

import (
	"slices"

	"github.com/facetclust/facet/internal/backend"
)

// group is operations that run as one step. It is a single operation, or a product and
// what runs inside it, on each part of the result while that is in cache: either the
// update that is the result's only use, or followers that keep to their columns.
type group struct {
	ops []backend.Op
	// mask is set if the product's only use is to be zeroed where this matrix is zero.
	mask backend.Matrix
}

// update returns the update that takes the place of the product's result.
func (g group) update() (backend.Adam, bool) {
	if len(g.ops) != 2 {
		return backend.Adam{}, false
	}
	update, ok := g.ops[1].(backend.Adam)
	return update, ok
}

// operands lists what the group needs memory for.
func (g group) operands() []backend.Matrix {
	update, updates := g.update()
	return slices.DeleteFunc(operandsOf(g.ops), func(m backend.Matrix) bool { return m.Buffer == nil || updates && m == update.Grad })
}

func operandsOf(ops []backend.Op) (all []backend.Matrix) {
	for _, op := range ops {
		all = append(all, slices.Concat(op.Operands())...)
	}
	return all
}

const (
	// lookAhead is how many later operations are searched for followers. The gradient of
	// a layer's input is used only after the updates of its weight and its bias.
	lookAhead = 12
	// tallestStrip is the most rows that a strip can have and still be in cache when it is complete.
	tallestStrip = 512
)

// fuse sorts operations into groups. It changes no result.
func fuse(ops []backend.Op) (groups []group) {
	uses := map[*backend.Buffer]int{}
	for _, m := range operandsOf(ops) {
		uses[m.Buffer]++
	}
	for rest := slices.Clone(ops); len(rest) > 0; {
		g := group{ops: []backend.Op{rest[0]}}
		product, isProduct := rest[0].(backend.MatMul)
		usedOnce := isProduct && product.Out.Buffer.Memory == nil && uses[product.Out.Buffer] == 2
		switch rest = rest[1:]; {
		case !isProduct || len(rest) == 0:
		case usedOnce && onlyUpdates(product, rest[0]):
			g.ops, rest = append(g.ops, rest[0]), rest[1:]
		case product.Out.Rows <= tallestStrip:
			rest = g.takeFollowers(product, rest)
			if usedOnce && len(g.ops) > 1 {
				g.mask = maskOf(product, g.ops[1])
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// onlyUpdates says whether next is an update by a product's result, which can start before the product ends.
func onlyUpdates(product backend.MatMul, next backend.Op) bool {
	update, ok := next.(backend.Adam)
	return ok && update.Grad == product.Out && !overwritesInput(update, product)
}

// maskOf returns the output of a ReLU, if next takes a product's result back through it.
func maskOf(product backend.MatMul, next backend.Op) backend.Matrix {
	gate, ok := next.(backend.Map)
	if ok && gate.Func == backend.Gate && gate.A == product.Out && sameShape(gate.B, gate.A) && gate.P == 0 && gate.Q == 0 {
		return gate.B
	}
	return backend.Matrix{}
}

// takeFollowers moves followers from the start of later into the group, and returns what is left.
func (g *group) takeFollowers(product backend.MatMul, later []backend.Op) []backend.Op {
	for i := 0; i < min(lookAhead, len(later)); {
		op := later[i]
		mustWait := slices.ContainsFunc(later[:i], func(earlier backend.Op) bool { return len(clashes(earlier, op)) > 0 })
		if mustWait || !g.canTake(product, op) {
			i++
			continue
		}
		g.ops = append(g.ops, op)
		copy(later[1:], later[:i])
		later = later[1:]
	}
	return later
}

// canTake says whether op uses the group's results, and can run on one strip while the group is busy with others.
func (g *group) canTake(product backend.MatMul, op backend.Op) bool {
	if !keepsToColumns(op, product.Out) || overwritesInput(op, product) {
		return false
	}
	related := false
	for _, member := range g.ops {
		for _, pair := range clashes(member, op) {
			if pair[0] != pair[1] || pair[0].Cols != product.Out.Cols {
				return false
			}
			related = true
		}
	}
	return related
}

// keepsToColumns says whether op works on matrices of the given shape, each column apart from the others.
func keepsToColumns(op backend.Op, shape backend.Matrix) bool {
	switch op := op.(type) {
	case backend.Map:
		return sameShape(op.Out, shape) && op.A.Cols == shape.Cols && (op.B.Buffer == nil || op.B.Cols == shape.Cols)
	case backend.Reduce:
		return sameShape(op.A, shape) && !op.AlongRows()
	case backend.BatchNorm:
		return sameShape(op.X, shape)
	case backend.BatchNormGrad:
		return sameShape(op.DX, shape)
	}
	return false
}

func sameShape(a, b backend.Matrix) bool { return a.Rows == b.Rows && a.Cols == b.Cols }

func overwritesInput(op backend.Op, product backend.MatMul) bool {
	written, _ := op.Operands()
	_, inputs := product.Operands()
	return len(sharing(written, inputs)) > 0
}

// clashes pairs the operands of two operations that fix their order: those in one buffer, which either writes.
func clashes(a, b backend.Op) [][2]backend.Matrix {
	aWritten, aRead := a.Operands()
	bWritten, bRead := b.Operands()
	return slices.Concat(sharing(aWritten, bWritten), sharing(aWritten, bRead), sharing(aRead, bWritten))
}

func sharing(as, bs []backend.Matrix) (pairs [][2]backend.Matrix) {
	for _, a := range as {
		for _, b := range bs {
			if a.Buffer != nil && a.Buffer == b.Buffer {
				pairs = append(pairs, [2]backend.Matrix{a, b})
			}
		}
	}
	return pairs
}
