package gcfagg

import (
	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// coder is the part of the network that a model keeps.
type coder struct {
	*settings
	engine                    *tensor.Engine
	encoders                  autoencoder.Encoders
	aggregator                nn.Aggregator
	feature, consensusFeature nn.Linear
}

func newCoder(net *nn.Network, s *settings, widths []int) coder {
	joined := s.Latent * len(widths)
	c := coder{
		settings: s, engine: net.Engine(),
		encoders:         autoencoder.NewEncoders(net, s.Settings, widths),
		feature:          net.Linear("feature.0", s.Latent, s.Feature),
		consensusFeature: net.Linear("consensus_feature.0", joined, s.Feature),
	}
	if s.fuses() || s.guided() {
		c.aggregator = net.Aggregator("aggregate", joined, s.FeedForward, s.Dropout)
	}
	return c
}

// features returns each view's h.
func (c coder) features(zs []*tensor.Tensor) []*tensor.Tensor {
	return autoencoder.Each(zs, func(z *tensor.Tensor) *tensor.Tensor { return c.feature.Apply(z).UnitRows() })
}

// consensus returns ĥ, from F.
func (c coder) consensus(fused *tensor.Tensor) *tensor.Tensor {
	return c.consensusFeature.Apply(fused).UnitRows()
}

// network is all that trains.
type network struct {
	coder
	decoders autoencoder.Decoders
}

func newNetwork(net *nn.Network, s *settings, widths []int) network {
	return network{newCoder(net, s, widths), autoencoder.NewDecoders(net, s.Settings, widths)}
}

func (n network) pretrain(xs []*tensor.Tensor) nn.Loss {
	return n.decoders.Reconstruction(1, xs, n.encoders.Codes(xs))
}

func (n network) contrast(xs []*tensor.Tensor) nn.Loss {
	zs := n.encoders.Codes(xs)
	total := n.decoders.Reconstruction(1, xs, zs)
	if n.Contrast != noContrast {
		total.Add("structure", 1, func() *tensor.Tensor { return n.structureGuided(zs) })
	}
	return total
}

// structureGuided is SgCL, or one of its ablations.
func (n network) structureGuided(zs []*tensor.Tensor) *tensor.Tensor {
	z := tensor.Join(zs...)
	fused, structure := z, (*tensor.Tensor)(nil)
	if n.fuses() {
		fused, structure = n.aggregator.Apply(z)
	} else if n.guided() {
		structure = n.aggregator.Structure(z, n.aggregator.Key.Apply(z))
	}
	contrast := loss.NewContrast(z.Graph(), z.Rows(), n.Temperature, loss.BothSides)
	if n.guided() {
		contrast = contrast.GuidedBy(structure)
	}
	hs := n.features(zs)
	if n.Contrast == betweenPairs {
		return autoencoder.SumOverPairs(hs, contrast.Rows)
	}
	consensus := n.consensus(fused)
	return nn.SumOver(len(hs), func(v int) *tensor.Tensor { return contrast.Rows(hs[v], consensus) })
}
