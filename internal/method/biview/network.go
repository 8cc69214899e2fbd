package biview

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/loss"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

const infoNCETemperature = 0.1

// coder is the part of the network that a model keeps.
type coder struct {
	*settings
	engine *tensor.Engine
	// predictors[v] gives the other view's code from view v's.
	encoders, predictors [2]nn.MLP
}

func newCoder(net *nn.Network, s *settings, widths []int) coder {
	c := coder{settings: s, engine: net.Engine()}
	for v, width := range widths {
		c.encoders[v] = net.MLP(fmt.Sprint("encoder", v), s.encoderWidths(width), nn.Activation{BatchNorm: true})
		if s.predicts() {
			half := append([]int{s.Latent}, s.Predictor...)
			hourglass := slices.Concat(half, nn.Mirror(half)[1:])
			if len(s.Predictor) == 0 {
				hourglass = append(hourglass, s.Latent)
			}
			c.predictors[v] = net.MLP(fmt.Sprint("predictor", v), hourglass, nn.Activation{BatchNorm: true})
		}
	}
	return c
}

func (s *settings) encoderWidths(view int) []int {
	return slices.Concat([]int{view}, s.Hidden, []int{s.Latent})
}

func (c coder) codes(xs []*tensor.Tensor) []*tensor.Tensor {
	return []*tensor.Tensor{c.encoders[0].Apply(xs[0]).Softmax(), c.encoders[1].Apply(xs[1]).Softmax()}
}

// predictOther returns the other view's code, from view v's.
func (c coder) predictOther(v int, code *tensor.Tensor) *tensor.Tensor {
	return c.predictors[v].Apply(code).Softmax()
}

// predictor joins each sample's two codes, with a missing one predicted from the other.
func (c coder) predictor() method.Predictor {
	complete := nn.NewEvaluator(c.engine, func(xs []*tensor.Tensor) []*tensor.Tensor { return []*tensor.Tensor{tensor.Join(c.codes(xs)...)} })
	incomplete := nn.NewEvaluator(c.engine, func(xs []*tensor.Tensor) []*tensor.Tensor {
		z := c.codes(xs)
		return []*tensor.Tensor{tensor.Join(z...), tensor.Join(c.predictOther(1, z[1]), c.predictOther(0, z[0]))}
	})
	return func(ctx context.Context, job method.Job) (method.Prediction, error) {
		evaluator := complete
		if len(job.Complete()) < job.Samples() {
			evaluator = incomplete
		}
		joined, err := evaluator.Run(ctx, job.Sources())
		if err != nil {
			return method.Prediction{}, err
		}
		for v, view := range job.Views {
			for row, present := range view.Present {
				if !present {
					copy(joined[0].Row(row)[v*c.Latent:][:c.Latent], joined[1].Row(row)[v*c.Latent:])
				}
			}
		}
		return method.Prediction{Embedding: joined[0]}, nil
	}
}

// network is all that trains.
type network struct {
	coder
	infoNCE   bool
	decoders  [2]nn.MLP
	viewLabel nn.MLP
}

func newNetwork(net *nn.Network, s *settings, widths []int, infoNCE bool) network {
	n := network{coder: newCoder(net, s, widths), infoNCE: infoNCE}
	for v, width := range widths {
		n.decoders[v] = net.MLP(fmt.Sprint("decoder", v), nn.Mirror(s.encoderWidths(width)), nn.Activation{BatchNorm: true, Last: true})
	}
	classifier := []int{s.Latent, 2 * s.Latent, s.Latent, s.Latent / 2, 1}
	if s.ViewLabelLayers == "linear" {
		classifier = []int{s.Latent, 1}
	}
	n.viewLabel = net.MLP("view_label", classifier, nn.Activation{BatchNorm: true, Slope: 0.2})
	return n
}

func (n network) objective(xs []*tensor.Tensor, epoch int) (total nn.Loss) {
	z := n.codes(xs)
	eachView := func(name string, weight float64, term func(v int) *tensor.Tensor) {
		total.Add(name, weight, func() *tensor.Tensor { return nn.SumOver(2, term) })
	}
	total.Add("cluster", n.Cluster, func() *tensor.Tensor { return loss.MutualInformation(z[0], z[1], n.Alpha) })
	total.Add("instance", n.Instance, func() *tensor.Tensor {
		if n.infoNCE {
			return loss.PooledInfoNCE(z[0], z[1], infoNCETemperature)
		}
		return loss.MSE(z[0], z[1])
	})
	eachView("reconstruction", n.Reconstruction, func(v int) *tensor.Tensor { return loss.MSE(n.decoders[v].Apply(z[v]), xs[v]) })
	eachView("variance", n.Variance, func(v int) *tensor.Tensor { return loss.VarianceHinge(z[v]) })
	eachView("view-label", n.ViewLabel, func(v int) *tensor.Tensor { return loss.BinaryCrossEntropy(n.viewLabel.Apply(z[v]), v == 0) })
	if epoch >= n.PredictionStart {
		eachView("prediction", n.Prediction, func(v int) *tensor.Tensor { return loss.MSE(n.predictOther(v, z[v]), z[1-v]) })
	}
	return total
}
