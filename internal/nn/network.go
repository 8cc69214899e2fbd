// Package nn holds layers, the Adam optimizer and the training loop.
package nn

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// Network makes layers, and knows their variables by name.
type Network struct {
	engine    *tensor.Engine
	variables map[string]*tensor.Variable
	// Values come from random or, if that is nil, from stored.
	random *rand.Rand
	stored map[string]matrix.Dense
}

// NewNetwork returns a network whose layers start at random.
func NewNetwork(engine *tensor.Engine, random *rand.Rand) *Network {
	return &Network{engine: engine, variables: map[string]*tensor.Variable{}, random: random}
}

// RestoreNetwork returns a network whose layers take their values from a state.
// A value that is absent or has the wrong shape fails the engine.
func RestoreNetwork(engine *tensor.Engine, state map[string]matrix.Dense) *Network {
	return &Network{engine: engine, variables: map[string]*tensor.Variable{}, stored: state}
}

// Engine returns the engine that holds the network.
func (n *Network) Engine() *tensor.Engine { return n.engine }

// Variable adds a variable, whose values start uniform in centre ± spread.
func (n *Network) Variable(name string, rows, cols int, centre, spread float64) *tensor.Variable {
	stored := n.stored[name]
	if n.random == nil && (stored.Rows != rows || stored.Cols != cols) {
		n.engine.Fail(fault.Stored.Errorf("the model is damaged: %s is %d×%d, and its settings need %d×%d; fit it again",
			name, stored.Rows, stored.Cols, rows, cols))
	}
	v := n.engine.NewVariable(rows, cols)
	v.Keep(name)
	n.variables[name] = v
	if n.random != nil && n.engine.Err() == nil {
		stored = matrix.New(rows, cols)
		for i := range stored.Data {
			stored.Data[i] = float32(centre + spread*(2*n.random.Float64()-1))
		}
	}
	v.Set(stored.Data)
	return v
}

// Variables returns the network's variables by name. The caller must not change the map.
func (n *Network) Variables() map[string]*tensor.Variable { return n.variables }

// State copies out the variables whose names start with one of the prefixes.
func (n *Network) State(prefixes ...string) (map[string]matrix.Dense, error) {
	if err := n.engine.Err(); err != nil {
		return nil, err
	}
	state := map[string]matrix.Dense{}
	for name, v := range n.variables {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			state[name] = v.Dense()
		}
	}
	return state, n.engine.Err()
}
