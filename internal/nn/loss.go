package nn

import (
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/tensor"
)

// Loss is a weighted sum of named terms. The zero value has none.
type Loss []Term

// Term is one part of a loss.
type Term struct {
	Name   string
	Weight float64
	// Value is 1×1, and not yet weighted.
	Value *tensor.Tensor
}

// Add adds a term. With a weight of 0 it is not traced, and so costs nothing.
func (l *Loss) Add(name string, weight float64, trace func() *tensor.Tensor) {
	if weight != 0 {
		*l = append(*l, Term{name, weight, trace()})
	}
}

// Total returns the weighted sum. The loss must have a term.
func (l Loss) Total() *tensor.Tensor {
	return SumOver(len(l), func(i int) *tensor.Tensor { return l[i].Value.Scale(l[i].Weight) })
}

// SumOver returns part(0) + … + part(n−1).
func SumOver(n int, part func(i int) *tensor.Tensor) *tensor.Tensor {
	sum := part(0)
	for i := 1; i < n; i++ {
		sum = sum.Add(part(i))
	}
	return sum
}

// Meter brings the values of a loss's terms back from the device.
type Meter struct {
	engine *tensor.Engine
	stored *tensor.Variable
	values []float32
	terms  []TermValue
}

// NewMeter traces the storing of a loss's terms.
func NewMeter(engine *tensor.Engine, loss Loss) *Meter {
	m := &Meter{engine: engine, stored: engine.NewVariable(1, len(loss)), values: make([]float32, len(loss))}
	values := make([]*tensor.Tensor, len(loss))
	for i, term := range loss {
		values[i] = term.Value.Detach()
		m.terms = append(m.terms, TermValue{Name: term.Name})
	}
	values[0].Graph().Store(m.stored, tensor.Join(values...))
	return m
}

// Read returns the terms of the last run, valid until the next Read, or an error
// that names the first one that is not finite.
func (m *Meter) Read() ([]TermValue, error) {
	m.stored.Get(m.values)
	if err := m.engine.Err(); err != nil {
		return nil, err
	}
	for i := range m.terms {
		value := m.values[i]
		if notFinite(value) {
			return nil, fault.Failure.Errorf("the loss term %q became %v; scale the input (%v) or lower the learning-rate setting",
				m.terms[i].Name, value, fault.Field("Config.Scale").Is("minmax"))
		}
		m.terms[i].Value = float64(value)
	}
	return m.terms, nil
}
