package multilevel

import (
	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// coder is the part of the network that a model keeps.
type coder struct {
	*settings
	engine          *tensor.Engine
	k               int
	encoders        autoencoder.Encoders
	feature, assign nn.Linear
}

func newCoder(net *nn.Network, s *settings, widths []int, k int) coder {
	return coder{
		settings: s, engine: net.Engine(), k: k,
		encoders: autoencoder.NewEncoders(net, s.Settings, widths),
		feature:  net.Linear("feature.0", s.Latent, s.Feature),
		assign:   net.Linear("assign.0", s.Latent, k),
	}
}

// features returns each view's h.
func (c coder) features(zs []*tensor.Tensor) []*tensor.Tensor {
	return autoencoder.Each(zs, func(z *tensor.Tensor) *tensor.Tensor { return c.feature.Apply(z).UnitRows() })
}

// assignments returns each view's q.
func (c coder) assignments(zs []*tensor.Tensor) []*tensor.Tensor {
	return autoencoder.Each(zs, func(z *tensor.Tensor) *tensor.Tensor { return c.assign.Apply(z).Softmax() })
}

// network is all that trains.
type network struct {
	coder
	decoders  autoencoder.Decoders
	viewLabel nn.Linear
}

func newNetwork(net *nn.Network, s *settings, widths []int, k int) network {
	return network{
		coder:     newCoder(net, s, widths, k),
		decoders:  autoencoder.NewDecoders(net, s.Settings, widths),
		viewLabel: net.Linear("view_label.0", s.Latent, len(widths)),
	}
}

func (n network) pretrain(xs []*tensor.Tensor) nn.Loss {
	zs := n.encoders.Codes(xs)
	total := n.decoders.Reconstruction(1, xs, zs)
	total.Add("variance", n.Variance, func() *tensor.Tensor { return autoencoder.Sum(autoencoder.Each(zs, loss.VarianceHinge)) })
	return total
}

func (n network) contrast(xs []*tensor.Tensor) nn.Loss {
	g, rows, views := xs[0].Graph(), xs[0].Rows(), len(xs)
	zs := n.encoders.Codes(xs)
	total := n.decoders.Reconstruction(n.Reconstruction, xs, zs)
	total.Add("instance", n.Instance, func() *tensor.Tensor {
		return autoencoder.SumOverPairs(n.features(zs), loss.NewContrast(g, rows, n.FeatureTemperature, loss.BothSides).Rows)
	})
	total.Add("cluster", n.Cluster, func() *tensor.Tensor {
		return autoencoder.SumOverPairs(n.assignments(zs), loss.NewContrast(g, n.k, n.ClusterTemperature, loss.BothSides).Clusters)
	})
	total.Add("view-label", n.ViewLabel, func() *tensor.Tensor {
		labels := g.Identity(views).Scale(1 / float64(rows))
		return nn.SumOver(views, func(v int) *tensor.Tensor {
			return loss.CrossEntropy(n.viewLabel.Apply(zs[v]), labels.Block(v, 0, 1, views))
		})
	})
	return total
}

// enhancement is the loss of a chunk, for each view's targets as loss.CrossEntropy takes them.
func (c coder) enhancement(xs, targets []*tensor.Tensor) (total nn.Loss) {
	zs := c.encoders.Codes(xs)
	total.Add("enhancement", 1, func() *tensor.Tensor {
		return nn.SumOver(len(zs), func(v int) *tensor.Tensor {
			logits := c.assign.Apply(zs[v])
			if c.EnhanceLoss == "double-softmax" {
				logits = logits.Softmax()
			}
			return loss.CrossEntropy(logits, targets[v])
		})
	})
	return total
}
