package cpu

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// program is a list of closures, with every shape and slice bound beforehand.
type program struct {
	device *device
	steps  []func()
	// size counts the values of its scratch memory.
	size int64
}

func (p *program) Run() error {
	for _, run := range p.steps {
		run()
	}
	return nil
}

func (p *program) Free() {
	p.device.room += p.size
	p.steps, p.size = nil, 0
}

// compiler turns operations into closures.
type compiler struct {
	*device
	scratch map[*backend.Buffer][]float32
}

func (d *device) Compile(ops []backend.Op) (backend.Program, error) {
	roomBefore := d.room
	scratch, lastUse, err := d.placeScratch(ops)
	if err != nil {
		return nil, err
	}
	c := compiler{d, scratch}
	var steps []func()
	for i := 0; i < len(ops); i++ {
		switch op := ops[i].(type) {
		case backend.MatMul:
			product := c.product(op)
			if update, ok := followingUpdate(op, ops[i+1:]); ok && lastUse[op.Out.Buffer] == i+1 {
				product.Then, product.ThenReads = c.adam(update)
				i++
			}
			steps = append(steps, func() { d.multiplier.Multiply(product) })
		case backend.Map:
			steps = append(steps, c.mapping(op))
		case backend.Reduce:
			steps = append(steps, c.reduce(op))
		case backend.BatchNorm:
			steps = append(steps, c.batchNorm(op))
		case backend.BatchNormGrad:
			steps = append(steps, c.batchNormGrad(op))
		case backend.Gather:
			steps = append(steps, c.gather(op))
		case backend.DropMask:
			steps = append(steps, c.dropMask(op))
		case backend.Adam:
			update, _ := c.adam(op)
			grad := c.matrix(op.Grad)
			steps = append(steps, c.eachRow(op.Param, func(row, _ int) { update(row, 0, grad.Row(row)) }))
		default:
			return nil, fmt.Errorf("the CPU has no operation %T", op)
		}
	}
	return &program{d, steps, roomBefore - d.room}, nil
}

// followingUpdate finds an update by a product's result that can run inside the
// product, on each block of the gradient while that is in cache.
func followingUpdate(op backend.MatMul, later []backend.Op) (backend.Adam, bool) {
	if len(later) == 0 {
		return backend.Adam{}, false
	}
	update, ok := later[0].(backend.Adam)
	weight := update.Param.Buffer
	return update, ok && update.Grad == op.Out && weight != op.A.Buffer && weight != op.B.Buffer
}

// placeScratch gives each scratch buffer memory. Buffers of one size take turns in
// the same memory, the most recently used first, which keeps a step within the cache.
func (d *device) placeScratch(ops []backend.Op) (placed map[*backend.Buffer][]float32, lastUse map[*backend.Buffer]int, err error) {
	uses := make([][]*backend.Buffer, len(ops))
	lastUse = map[*backend.Buffer]int{}
	for i, op := range ops {
		for _, m := range slices.Concat(op.Operands()) {
			if b := m.Buffer; b != nil && b.Memory == nil && !slices.Contains(uses[i], b) {
				uses[i], lastUse[b] = append(uses[i], b), i
			}
		}
	}
	placed, idle := map[*backend.Buffer][]float32{}, map[int][][]float32{}
	for i, buffers := range uses {
		for _, b := range buffers {
			switch free := idle[b.Size]; {
			case placed[b] != nil:
			case len(free) > 0:
				placed[b], idle[b.Size] = free[len(free)-1], free[:len(free)-1]
			default:
				if placed[b], err = d.alloc(b.Size); err != nil {
					return nil, nil, err
				}
			}
		}
		for _, b := range buffers {
			if lastUse[b] == i {
				idle[b.Size] = append(idle[b.Size], placed[b])
			}
		}
	}
	return placed, lastUse, nil
}

// matrix finds an operand's memory.
func (c compiler) matrix(m backend.Matrix) kernel.Matrix {
	if m.Buffer == nil {
		return kernel.Matrix{}
	}
	data, persistent := m.Buffer.Memory.([]float32)
	if !persistent {
		data = c.scratch[m.Buffer]
	}
	return kernel.Matrix{Data: data[m.Offset:], Rows: m.Rows, Cols: m.Cols, Stride: m.Stride}
}

// vector finds the memory of an operand with one row.
func (c compiler) vector(m backend.Matrix) []float32 { return c.matrix(m).Data[:m.Cols] }

func (c compiler) product(op backend.MatMul) kernel.Product {
	return kernel.Product{
		C: c.matrix(op.Out), A: c.matrix(op.A), B: c.matrix(op.B), Bias: c.vector(op.Bias),
		TransA: op.TransA, TransB: op.TransB, ReLU: op.ReLU, SparseA: op.SparseA, SparseB: op.SparseB,
	}
}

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

// stripCols is the most columns in a strip, for work that runs down columns.
const stripCols = 128

// eachStrip returns a closure that shares out strips of a matrix's columns.
func (c compiler) eachStrip(shape backend.Matrix, do func(from, to, thread int)) func() {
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
