package nn

import "github.com/facetclust/facet/internal/tensor"

// Accumulator is a training step over more rows than fit in a batch. It sums the
// gradients of several chunks, and then updates once.
type Accumulator struct {
	chunk, descent *tensor.Program
	update         *Update
	meter          *Meter
	sums           []*tensor.Variable
}

// NewAccumulator compiles a step that lowers the sum, over chunks, of the loss
// that trace returns. The loss must have a term.
func (a *Adam) NewAccumulator(trace func(g *tensor.Graph) Loss) (*Accumulator, error) {
	chunk, descent := a.engine.NewGraph(tensor.Training), a.engine.NewGraph(tensor.Training)
	loss := trace(chunk)
	acc := &Accumulator{meter: NewMeter(a.engine, loss), update: a.NewUpdate(chunk.Parameters())}
	chunk.Backward(loss.Total(), func(parameter *tensor.Variable, grad *tensor.Tensor) {
		sum := a.engine.NewVariable(parameter.Rows, parameter.Cols)
		acc.sums = append(acc.sums, sum)
		chunk.Store(sum, chunk.Read(sum).Add(grad))
		acc.update.Apply(parameter, descent.Read(sum))
		descent.Store(sum, descent.Scalar(0))
	})
	acc.chunk, acc.descent = chunk.Compile(), descent.Compile()
	return acc, a.engine.Err()
}

// Add adds one chunk's gradients, and returns its terms, as Meter.Read does.
func (a *Accumulator) Add() ([]TermValue, error) {
	if err := a.chunk.Run(); err != nil {
		return nil, err
	}
	return a.meter.Read()
}

// Descend updates the parameters by the chunks since the last update.
func (a *Accumulator) Descend() error {
	a.update.Advance()
	return a.descent.Run()
}

// Free gives back the accumulator's memory.
func (a *Accumulator) Free() {
	a.chunk.Free()
	a.descent.Free()
	for _, sum := range a.sums {
		sum.Free()
	}
}
