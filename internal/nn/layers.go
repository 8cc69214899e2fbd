package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/tensor"
)

// Linear computes x·Weightᵀ + Bias.
type Linear struct{ Weight, Bias *tensor.Variable }

// Linear adds a layer whose values start uniform in ±1/√in.
func (n *Network) Linear(name string, in, out int) Linear {
	bound := 1 / math.Sqrt(float64(in))
	return Linear{n.Variable(name+".weight", out, in, 0, bound), n.Variable(name+".bias", 1, out, 0, bound)}
}

// Apply runs the layer.
func (l Linear) Apply(x *tensor.Tensor) *tensor.Tensor { return l.apply(x, false) }

// apply runs the layer and, if asked, a ReLU in the same pass.
func (l Linear) apply(x *tensor.Tensor, relu bool) *tensor.Tensor {
	// Updates come in reverse order, so the weight's directly follows its gradient.
	bias := x.Graph().Parameter(l.Bias)
	return x.Linear(x.Graph().Parameter(l.Weight), bias, relu)
}

// LayerNorm standardises each row, with a gain and a bias.
type LayerNorm struct{ gamma, beta *tensor.Variable }

// LayerNorm adds a layer norm.
func (n *Network) LayerNorm(name string, width int) LayerNorm {
	return LayerNorm{n.Variable(name+".gamma", 1, width, 1, 0), n.Variable(name+".beta", 1, width, 0, 0)}
}

// Apply runs the layer.
func (l LayerNorm) Apply(x *tensor.Tensor) *tensor.Tensor {
	return x.LayerNorm(x.Graph().Parameter(l.gamma), x.Graph().Parameter(l.beta))
}

// batchNorm standardises each column, with a gain and a bias.
type batchNorm struct{ gamma, beta, mean, variance *tensor.Variable }

func (n *Network) batchNorm(name string, width int) batchNorm {
	return batchNorm{
		gamma: n.Variable(name+".gamma", 1, width, 1, 0), beta: n.Variable(name+".beta", 1, width, 0, 0),
		mean: n.Variable(name+".running_mean", 1, width, 0, 0), variance: n.Variable(name+".running_var", 1, width, 1, 0),
	}
}

// Activation says what follows the linear layers of an MLP. The zero value is a
// ReLU after each but the last.
type Activation struct {
	// BatchNorm puts a batch norm before each ReLU, and Slope then makes the ReLU leaky.
	BatchNorm bool
	Slope     float64
	// Last treats the last layer like the others.
	Last bool
}

// MLP is a chain of linear layers.
type MLP struct {
	layers     []Linear
	norms      []batchNorm
	activation Activation
}

// MLP adds layers between each two widths, named name.0, name.1 and so on.
func (n *Network) MLP(name string, widths []int, activation Activation) MLP {
	m := MLP{activation: activation}
	for i, out := range widths[1:] {
		layer := fmt.Sprintf("%s.%d", name, i)
		m.layers = append(m.layers, n.Linear(layer, widths[i], out))
		if activation.BatchNorm && (activation.Last || i+2 < len(widths)) {
			m.norms = append(m.norms, n.batchNorm(layer, out))
		}
	}
	return m
}

// Apply runs the layers.
func (m MLP) Apply(x *tensor.Tensor) *tensor.Tensor {
	g := x.Graph()
	for i, layer := range m.layers {
		if i < len(m.norms) {
			norm := m.norms[i]
			x = layer.Apply(x).BatchNorm(g.Parameter(norm.gamma), g.Parameter(norm.beta), norm.mean, norm.variance, m.activation.Slope)
		} else {
			x = layer.apply(x, m.activation.Last || i+1 < len(m.layers))
		}
	}
	return x
}

// Mirror returns widths in reverse order: a decoder's, from its encoder's.
func Mirror(widths []int) []int {
	mirrored := slices.Clone(widths)
	slices.Reverse(mirrored)
	return mirrored
}
