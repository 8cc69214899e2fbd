package simvc

import (
	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

type network struct {
	*settings
	net      *nn.Network
	encoders autoencoder.Encoders
	// fusion holds the logits of the views' weights.
	fusion          *tensor.Variable
	feature, assign nn.Linear
	norm            nn.BatchNorm
}

func newNetwork(net *nn.Network, s *settings, widths []int, k int) network {
	return network{
		settings: s, net: net,
		encoders: autoencoder.NewEncoders(net, autoencoder.Settings{Hidden: s.Hidden, Latent: s.Latent}, widths),
		fusion:   net.Variable("fusion", 1, len(widths), 0, 0),
		feature:  net.Linear("feature.0", s.Latent, s.Feature),
		norm:     net.BatchNorm("feature.0", s.Feature),
		assign:   net.Linear("assign.0", s.Feature, k),
	}
}

// pass is what the network makes of a batch.
type pass struct {
	codes                         []*tensor.Tensor
	weights, features, assignment *tensor.Tensor
}

func relu(x *tensor.Tensor) *tensor.Tensor { return x.LeakyReLU(0) }

func (n network) forward(xs []*tensor.Tensor) (p pass) {
	p.codes, p.weights = autoencoder.Each(n.encoders.Codes(xs), relu), xs[0].Graph().Parameter(n.fusion).Softmax()
	fused := nn.SumOver(len(xs), func(v int) *tensor.Tensor { return p.codes[v].Mul(p.weights.Block(0, v, 1, 1)) })
	p.features = n.norm.Apply(relu(n.feature.Apply(fused)))
	p.assignment = n.assign.Apply(p.features).Softmax()
	return p
}

// clustering returns the paper's L1, L2 and L3.
func (n network) clustering(p pass) nn.Loss {
	kernel := loss.GaussianKernel(p.features, n.Bandwidth)
	return nn.Loss{
		{Name: "overlap", Weight: 1, Value: loss.Overlap(p.assignment, kernel)},
		{Name: "orthogonality", Weight: 1, Value: loss.SharedAssignment(p.assignment)},
		{Name: "corner", Weight: 1, Value: loss.Overlap(loss.CornerCloseness(p.assignment), kernel)},
	}
}

func (n network) objective(xs []*tensor.Tensor) nn.Loss {
	p := n.forward(xs)
	total := n.clustering(p)
	total.Add("contrast", n.Contrast, func() *tensor.Tensor {
		// The contrast fades once the network gives up on a view.
		least := p.weights.Detach().Neg().RowMaxima().Neg()
		return loss.SelectiveContrast(p.codes, p.assignment, n.Temperature).Mul(least)
	})
	return total
}
