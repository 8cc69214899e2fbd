package nn

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// Inference takes at most chunkRows at once, and pads fewer to a power of sizeStep, so that few
// programs are compiled. A device sums in the same order at any size, so a row's result is its own.
const (
	chunkRows = 256
	sizeStep  = 4
)

// NotFiniteError is an Evaluator's error for a row whose output is infinite or NaN.
type NotFiniteError struct {
	Row int
	// ID is for a caller to fill in, since methods never see ids.
	ID string
}

func (e *NotFiniteError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the error its kind and its options.
func (e *NotFiniteError) Unwrap() error {
	sample := strconv.Itoa(e.Row + 1)
	if e.ID != "" {
		sample = strconv.Quote(e.ID)
	}
	return fault.Input.Errorf("the network's output for sample %s is not finite; look for extreme values there, or fit with %v or a lower learning-rate setting",
		sample, fault.Field("Config.Scale").Is("minmax"))
}

// Trace builds a network's outputs from a batch, which has a tensor for each input.
type Trace func(batch []*tensor.Tensor) []*tensor.Tensor

// Evaluator runs a network in inference mode. It compiles a program for each size of
// batch when it first needs it, and keeps that for later calls.
type Evaluator struct {
	engine *tensor.Engine
	trace  Trace
	passes map[int]*pass
}

// pass is the program for one size of batch.
type pass struct {
	program         *tensor.Program
	inputs, outputs []*tensor.Variable
	// staging holds one input on its way to the device.
	staging []float32
}

// NewEvaluator returns an evaluator whose memory lasts until Free, or until the device is closed.
func NewEvaluator(engine *tensor.Engine, trace Trace) *Evaluator {
	return &Evaluator{engine, trace, map[int]*pass{}}
}

// Evaluate runs a network once on every row of the tables.
func Evaluate(ctx context.Context, engine *tensor.Engine, tables []*tensor.Table, trace Trace) ([]matrix.Dense, error) {
	inputs := make([]matrix.Source, len(tables))
	for i, table := range tables {
		inputs[i] = table.Source
	}
	e := NewEvaluator(engine, trace)
	defer e.Free()
	return e.Run(ctx, inputs)
}

// Run returns a matrix, with a row a sample, for each tensor of the trace. The inputs have
// one row or more, and the same widths in every call.
func (e *Evaluator) Run(ctx context.Context, inputs []matrix.Source) (results []matrix.Dense, err error) {
	samples, _ := inputs[0].Dims()
	for start := 0; start < samples; start += chunkRows {
		if err := cmp.Or(e.engine.Err(), ctx.Err()); err != nil {
			return nil, err
		}
		rows := min(chunkRows, samples-start)
		p := e.passFor(rows, inputs)
		if err := p.run(inputs, start, rows); err != nil {
			return nil, err
		}
		for i, output := range p.outputs {
			if start == 0 {
				results = append(results, matrix.New(samples, output.Cols))
			}
			values := results[i].Slice(start, start+rows).Data
			output.Get(values)
			if at := slices.IndexFunc(values, notFinite); at >= 0 {
				return nil, &NotFiniteError{Row: start + at/output.Cols}
			}
		}
	}
	return results, e.engine.Err()
}

func (e *Evaluator) passFor(rows int, inputs []matrix.Source) *pass {
	size := 1
	for size < rows {
		size *= sizeStep
	}
	if p := e.passes[size]; p != nil {
		return p
	}
	p, g := &pass{}, e.engine.NewGraph(tensor.Inference)
	g.Exact = true // A model must place a sample alike on every CPU, with or without bfloat16.
	var batch []*tensor.Tensor
	for _, input := range inputs {
		_, cols := input.Dims()
		variable := e.engine.NewVariable(size, cols)
		p.inputs, batch = append(p.inputs, variable), append(batch, g.Read(variable))
	}
	for _, output := range e.trace(batch) {
		variable := e.engine.NewVariable(size, output.Cols())
		g.Store(variable, output)
		p.outputs = append(p.outputs, variable)
	}
	p.program, e.passes[size] = g.Compile(), p
	return p
}

func (p *pass) run(inputs []matrix.Source, start, rows int) error {
	for i, variable := range p.inputs {
		p.staging = slices.Grow(p.staging[:0], rows*variable.Cols)[:rows*variable.Cols]
		for row := range rows {
			inputs[i].CopyRow(p.staging[row*variable.Cols:][:variable.Cols], start+row)
		}
		variable.Set(p.staging)
	}
	return p.program.Run()
}

// Free gives back the memory of the programs.
func (e *Evaluator) Free() {
	for _, p := range e.passes {
		p.program.Free()
		for _, variable := range slices.Concat(p.inputs, p.outputs) {
			variable.Free()
		}
	}
	clear(e.passes)
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
