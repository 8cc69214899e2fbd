// Package auto is the default method. It balances the views, trains an encoder for
// each so that neighbours get the same code, and cuts the codes' neighbour graph.
// docs/auto.md gives the reason and the evidence for each part.
package auto

import (
	"context"
	"maps"

	"github.com/facetclust/facet/internal/balance"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// Auto is the method.
var Auto method.Embedder = auto{}

type auto struct{}

// maxTrainingRows bounds the search for neighbours, whose time grows as its square.
const maxTrainingRows = 20000

func (auto) Info() method.Info {
	return method.Info{
		Name:     "auto",
		Summary:  "needs no tuning; a contrast between neighbours on the balanced views, then a spectral cut",
		Source:   "Facet's own, described in docs/auto.md",
		MinViews: 1, MissingViews: true, Scaling: method.ScaleNone,
	}
}

func (m auto) Fit(ctx context.Context, job method.Job) (method.State, error) {
	return method.FitInSteps(ctx, m, job)
}

func (m auto) Embed(ctx context.Context, job method.Job) (method.State, matrix.Dense, error) {
	s, random, state := job.Settings.(*settings), job.Random(), method.State{}
	in, err := s.prepare(ctx, job, state)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	net := nn.NewNetwork(tensor.NewEngine(job.Device), random)
	n := s.newNetwork(net, in)
	finish := func() (method.State, matrix.Dense, error) {
		weights, err := net.State(encoderName)
		if err != nil {
			return nil, matrix.Dense{}, err
		}
		maps.Copy(weights, state)
		embedding, err := n.embed(ctx, job)
		return weights, embedding, err
	}
	method.OfferInSteps(ctx, m, job, finish)
	views, err := in.sample(ctx, job, maxTrainingRows, random)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	if err := n.train(ctx, job, views, random); err != nil {
		return nil, matrix.Dense{}, err
	}
	return finish()
}

// prepare learns how to balance the views, and which to use.
func (s *settings) prepare(ctx context.Context, job method.Job, state method.State) (inputs, error) {
	job.Progress(method.Progress{Stage: "balance", Epochs: 1})
	balancer, err := balance.Options{Components: s.Components, Roots: s.Roots, Whitening: s.Whitening}.Learn(ctx, job)
	if err != nil {
		return inputs{}, err
	}
	balancer.Store(state)
	if state[usedName], err = s.screen(ctx, job, balancer); err != nil {
		return inputs{}, err
	}
	job.Progress(method.Progress{Stage: "balance", Epoch: 1, Epochs: 1})
	return newInputs(balancer, state[usedName].Data)
}

func (auto) Predict(ctx context.Context, job method.Job, state method.State) (method.Prediction, error) {
	balancer, err := balance.Restore(state, job.Widths())
	if err != nil {
		return method.Prediction{}, err
	}
	in, err := newInputs(balancer, state[usedName].Data)
	if err != nil {
		return method.Prediction{}, err
	}
	net := nn.RestoreNetwork(tensor.NewEngine(job.Device), state)
	embedding, err := job.Settings.(*settings).newNetwork(net, in).embed(ctx, job)
	if err != nil {
		return method.Prediction{}, err
	}
	placed, err := state.PlaceByLandmarks(ctx, job, embedding, fewLinks)
	for i := range placed.Confidence {
		// Such a sample has only views that were left out, so its cluster is a guess.
		if linear.Length(embedding.Row(i)) == 0 {
			placed.Confidence[i] = 0
		}
	}
	return placed, err
}
