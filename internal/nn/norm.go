package nn

import "github.com/facetclust/facet/internal/tensor"

// BatchNorm is a batch norm on its own, with no ReLU after it.
type BatchNorm struct{ batchNorm }

// BatchNorm adds a batch norm.
func (n *Network) BatchNorm(name string, width int) BatchNorm {
	return BatchNorm{n.batchNorm(name, width)}
}

// Apply runs the layer.
func (b BatchNorm) Apply(x *tensor.Tensor) *tensor.Tensor {
	return x.BatchNorm(x.Graph().Parameter(b.gamma), x.Graph().Parameter(b.beta), b.mean, b.variance, 1)
}
