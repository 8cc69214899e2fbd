package nn

import (
	"math"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// Adam is the optimizer of Kingma and Ba. It keeps each parameter's moments and
// step count across all of the updates that it makes.
type Adam struct {
	// Rate is the learning rate. It may change between steps.
	Rate    float64
	engine  *tensor.Engine
	moments map[*tensor.Variable]*moments
}

type moments struct {
	first, second *tensor.Variable
	// steps is 1×1. It stops at 2²⁴, long after the bias correction has ended.
	steps matrix.Dense
}

// NewAdam returns an optimizer that has made no step.
func NewAdam(engine *tensor.Engine, rate float64) *Adam {
	return &Adam{Rate: rate, engine: engine, moments: map[*tensor.Variable]*moments{}}
}

// Update is Adam's part in one program. Parameters that it is not given are
// skipped, step count included.
type Update struct {
	adam    *Adam
	moments []*moments
	// factors holds the two bias-corrected factors of each parameter, a row each.
	factors *tensor.Variable
	values  []float32
}

// NewUpdate starts an update of at most the given number of parameters.
func (a *Adam) NewUpdate(parameters int) *Update {
	return &Update{adam: a, factors: a.engine.NewVariable(max(parameters, 1), 2)}
}

// Apply traces the update of one parameter. It suits Graph.Backward.
func (u *Update) Apply(parameter *tensor.Variable, grad *tensor.Tensor) {
	a, g := u.adam, grad.Graph()
	m := a.moments[parameter]
	if m == nil {
		m = &moments{
			first:  a.engine.NewVariable(parameter.Rows, parameter.Cols),
			second: a.engine.NewVariable(parameter.Rows, parameter.Cols),
			steps:  matrix.New(1, 1),
		}
		m.first.Keep(parameter.Name() + "/first")
		m.second.Keep(parameter.Name() + "/second")
		a.engine.KeepDense(parameter.Name()+"/steps", m.steps)
		a.moments[parameter] = m
	}
	g.Adam(parameter, m.first, m.second, grad, g.Read(u.factors).Block(len(u.moments), 0, 1, 2))
	u.moments = append(u.moments, m)
	u.values = append(u.values, 0, 0)
}

// Advance counts a step. Call it before each run of the program.
func (u *Update) Advance() {
	for i, m := range u.moments {
		m.steps.Data[0]++
		steps := float64(m.steps.Data[0])
		u.values[2*i] = float32(u.adam.Rate / (1 - math.Pow(backend.AdamBeta1, steps)))
		u.values[2*i+1] = float32(1 / math.Sqrt(1-math.Pow(backend.AdamBeta2, steps)))
	}
	u.factors.Set(u.values)
}
