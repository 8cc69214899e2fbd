package dsimvc

import (
	"context"

	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/method/autoencoder"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// heads turns a code into a feature h and an assignment q.
type heads struct{ feature, assign nn.MLP }

func newHeads(net *nn.Network, prefix string, width, feature, k int) heads {
	return heads{
		feature: net.MLP(prefix+"feature", []int{width, width, feature}, nn.Activation{}),
		assign:  net.MLP(prefix+"assign", []int{width, width, k}, nn.Activation{}),
	}
}

// side is what a view, or the consensus, brings to a comparison.
type side struct{ h, q *tensor.Tensor }

// coder is the part of the network that a model keeps.
type coder struct {
	*baseSettings
	engine   *tensor.Engine
	encoders autoencoder.Encoders
	heads    heads
	// unitFeatures is set in the network that finds neighbours.
	unitFeatures bool
}

func newCoder(net *nn.Network, job method.Job) coder {
	s, _ := splitSettings(job.Settings)
	return coder{
		baseSettings: s, engine: net.Engine(),
		encoders: autoencoder.NewEncoders(net, s.Settings, job.Widths()),
		heads:    newHeads(net, "", s.Latent, s.Feature, job.K),
	}
}

func (c coder) feature(from heads, z *tensor.Tensor) *tensor.Tensor {
	if c.unitFeatures {
		return from.feature.Apply(z).UnitRows()
	}
	return from.feature.Apply(z)
}

func (c coder) side(from heads, z *tensor.Tensor) side {
	return side{c.feature(from, z), from.assign.Apply(z).Softmax()}
}

// allFeatures returns each view's features of every sample.
func (c coder) allFeatures(ctx context.Context, tables []*tensor.Table) ([]matrix.Dense, error) {
	return nn.Evaluate(ctx, c.engine, tables, func(xs []*tensor.Tensor) []*tensor.Tensor {
		return autoencoder.Each(c.encoders.Codes(xs), func(z *tensor.Tensor) *tensor.Tensor { return c.feature(c.heads, z) })
	})
}

// network is all that the main loss trains.
type network struct {
	coder
	// consensus is nil in DSIMVC.
	consensus *consensus
}

type consensus struct {
	*consensusSettings
	aggregator nn.Aggregator
	heads      heads
}

func newNetwork(net *nn.Network, job method.Job) network {
	n := network{coder: newCoder(net, job)}
	if _, s := splitSettings(job.Settings); s != nil {
		joined := n.Latent * len(job.Views)
		n.consensus = &consensus{s, net.Aggregator("aggregate", joined, s.FeedForward, s.Dropout), newHeads(net, "consensus_", joined, n.Feature, job.K)}
	}
	return n
}

// weigher returns each row's share of the feature loss, from the mean of q over the views.
type weigher func(q *tensor.Tensor) *tensor.Tensor

// batchLoss compares every two views, or each view with the consensus. Without a
// weigher, as for a complete batch, the rows' feature losses are summed.
func (n network) batchLoss(xs []*tensor.Tensor, weigh weigher) *tensor.Tensor {
	zs := n.encoders.Codes(xs)
	views, qs := make([]side, len(zs)), make([]*tensor.Tensor, len(zs))
	for v, z := range zs {
		views[v] = n.side(n.heads, z)
		qs[v] = views[v].q
	}
	var shares, structure *tensor.Tensor
	if weigh != nil {
		shares = weigh(autoencoder.Mean(qs))
	}
	contrast := loss.NewContrast(xs[0].Graph(), qs[0].Cols(), 1, n.ClusterNegatives)
	compare := func(a, b side) *tensor.Tensor {
		rows := loss.SpectralContrast(a.h, b.h, structure)
		if shares != nil {
			rows = rows.Mul(shares)
		}
		return rows.Sum().Add(contrast.Clusters(a.q, b.q))
	}
	if n.consensus == nil {
		return autoencoder.SumOverPairs(views, compare)
	}
	fused, attention := n.consensus.aggregator.Apply(tensor.Join(zs...))
	if n.consensus.Structure {
		structure = attention
	}
	agreed := n.side(n.consensus.heads, fused)
	return nn.SumOver(len(views), func(v int) *tensor.Tensor { return compare(agreed, views[v]) })
}

func (n network) completeLoss(xs []*tensor.Tensor) nn.Loss {
	return nn.Loss{{Name: "complete", Weight: 1, Value: n.batchLoss(xs, nil)}}
}

// safeLoss adds the loss of an imputed batch, with the trust in each row held constant.
func (n network) safeLoss(complete, imputed []*tensor.Tensor, t trust) nn.Loss {
	constant := func(q *tensor.Tensor) *tensor.Tensor { return t.shares(q).Detach() }
	return append(n.completeLoss(complete), nn.Term{Name: "imputed", Weight: 1, Value: n.batchLoss(imputed, constant)})
}
