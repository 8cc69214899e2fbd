package tensor

import (
	"fmt"

	"github.com/facetclust/facet/internal/backend"
)

// Join sets tensors with the same number of rows side by side.
func Join(parts ...*Tensor) *Tensor { return concatenate(parts, 0, 1) }

// Stack sets tensors with the same number of columns one below the other.
func Stack(parts ...*Tensor) *Tensor { return concatenate(parts, 1, 0) }

// concatenate lays out parts in the direction (down, right), which is (1, 0) or (0, 1).
func concatenate(parts []*Tensor, down, right int) *Tensor {
	g := parts[0].graph
	rows, cols := parts[0].Rows()*right, parts[0].Cols()*down
	for _, part := range parts {
		rows, cols = rows+part.Rows()*down, cols+part.Cols()*right
	}
	out := g.scratch(rows, cols)
	eachPlace := func(whole *Tensor, visit func(part *Tensor, place backend.Matrix)) {
		row, col := 0, 0
		for _, part := range parts {
			visit(part, window(whole.m, row, col, part.Rows(), part.Cols()))
			row, col = row+part.Rows()*down, col+part.Cols()*right
		}
	}
	eachPlace(out, func(part *Tensor, place backend.Matrix) {
		requireShape(place, rows*right+part.Rows()*down, cols*down+part.Cols()*right)
		g.copy(place, part.m)
	})
	return out.derive(func(grad *Tensor) {
		eachPlace(grad, func(part *Tensor, place backend.Matrix) {
			part.addGrad(func() *Tensor { return &Tensor{graph: g, m: place} })
		})
	}, parts...)
}

// Block returns the rows×cols part of t that starts at (row, col), without a copy.
func (t *Tensor) Block(row, col, rows, cols int) *Tensor {
	g := t.graph
	out := &Tensor{graph: g, m: window(t.m, row, col, rows, cols)}
	return out.unary(t, func(grad *Tensor) *Tensor {
		padded := g.Full(t.Rows(), t.Cols(), 0)
		g.copy(window(padded.m, row, col, rows, cols), grad.m)
		return padded
	})
}

// Transpose returns tᵀ. It costs a product with the identity, so it is for small
// matrices: DotT and TDot transpose for free.
func (t *Tensor) Transpose() *Tensor { return t.graph.Identity(t.Cols()).DotT(t) }

func window(m backend.Matrix, row, col, rows, cols int) backend.Matrix {
	if row+rows > m.Rows || col+cols > m.Cols {
		panic(fmt.Sprintf("tensor: no %d×%d block at (%d, %d) of a %d×%d matrix", rows, cols, row, col, m.Rows, m.Cols))
	}
	m.Offset, m.Rows, m.Cols = m.Offset+row*m.Stride+col, rows, cols
	return m
}

func requireShape(m backend.Matrix, rows, cols int) {
	if m.Rows != rows || m.Cols != cols {
		panic(fmt.Sprintf("tensor: a %d×%d matrix where %d×%d is needed", m.Rows, m.Cols, rows, cols))
	}
}

// requireRepeats checks that m has the given shape, or can be repeated to it.
func requireRepeats(m backend.Matrix, rows, cols int) {
	if m.Rows != rows && m.Rows != 1 || m.Cols != cols && m.Cols != 1 {
		panic(fmt.Sprintf("tensor: a %d×%d matrix does not repeat to %d×%d", m.Rows, m.Cols, rows, cols))
	}
}
