package cpu

import (
	"fmt"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// program is a list of closures, with every shape and slice bound beforehand.
type program struct {
	device *device
	steps  []func()
	// blocks is its scratch memory.
	blocks []*block
}

func (p *program) Run() error {
	for _, run := range p.steps {
		run()
	}
	return nil
}

func (p *program) Free() {
	p.device.release(p.blocks)
	p.steps, p.blocks = nil, nil
}

// compiler turns operations into closures.
type compiler struct {
	*device
	scratch map[*backend.Buffer]*block
}

func (d *device) Compile(ops []backend.Op) (backend.Program, error) {
	groups := fuse(ops)
	scratch, blocks, err := d.placeScratch(groups)
	if err != nil {
		return nil, err
	}
	c, p := compiler{d, scratch}, &program{device: d, blocks: blocks}
	for _, g := range groups {
		step, err := c.step(g)
		if err != nil {
			p.Free()
			return nil, err
		}
		p.steps = append(p.steps, step)
	}
	return p, nil
}

func (c compiler) step(g group) (func(), error) {
	switch op := g.ops[0].(type) {
	case backend.MatMul:
		return c.product(op, g), nil
	case backend.Map:
		return c.mapping(op), nil
	case backend.Reduce:
		if op.AlongRows() {
			return c.reduceRows(op), nil
		}
		return c.eachStrip(op.A, c.reduceColumns(op)), nil
	case backend.BatchNorm:
		return c.eachStrip(op.X, c.batchNorm(op)), nil
	case backend.BatchNormGrad:
		return c.eachStrip(op.DX, c.batchNormGrad(op)), nil
	case backend.Gather:
		return c.gather(op), nil
	case backend.DropMask:
		return c.dropMask(op), nil
	case backend.Adam:
		update, _ := c.adam(op)
		grad := c.matrix(op.Grad)
		return c.eachRow(op.Param, func(row, _ int) { update(row, 0, grad.Row(row)) }), nil
	}
	return nil, fmt.Errorf("the CPU has no operation %T", g.ops[0])
}

// matrix finds an operand's memory.
func (c compiler) matrix(m backend.Matrix) kernel.Matrix {
	if m.Buffer == nil {
		return kernel.Matrix{}
	}
	data, persistent := m.Buffer.Memory.([]float32)
	if !persistent {
		data = c.scratch[m.Buffer].data
	}
	return kernel.Matrix{Data: data[m.Offset:], Rows: m.Rows, Cols: m.Cols, Stride: m.Stride}
}

// vector finds the memory of an operand with one row.
func (c compiler) vector(m backend.Matrix) []float32 { return c.matrix(m).Data[:m.Cols] }

// taskSize is about how many elements are worth handing to another thread.
const taskSize = 1 << 14

// eachRow returns a closure that shares out the rows of a matrix.
func (c compiler) eachRow(shape backend.Matrix, do func(row, thread int)) func() {
	step := max(1, taskSize/shape.Cols)
	job := func(task, thread int) {
		for row := task * step; row < min((task+1)*step, shape.Rows); row++ {
			do(row, thread)
		}
	}
	return func() { c.pool.Run((shape.Rows+step-1)/step, job) }
}

// stripCols is the most columns in a strip.
const stripCols = kernel.StripCols

// stripWork does an operation's work on the columns from one up to another.
type stripWork func(from, to, thread int)

// eachStrip returns a closure that shares out strips of a matrix's columns.
func (c compiler) eachStrip(shape backend.Matrix, do stripWork) func() {
	job := func(task, thread int) { do(task*stripCols, min((task+1)*stripCols, shape.Cols), thread) }
	return func() { c.pool.Run((shape.Cols+stripCols-1)/stripCols, job) }
}

// spareRows returns a row of working memory for each thread.
func (c compiler) spareRows(cols int) [][]float32 {
	rows := make([][]float32, c.pool.Threads())
	for i := range rows {
		rows[i] = kernel.Alloc(cols)
	}
	return rows
}
