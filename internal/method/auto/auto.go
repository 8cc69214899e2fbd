// Package auto is the default method. It balances the views, trains an encoder for
// each so that neighbours get the same code, and cuts the codes' neighbour graph.
// docs/auto.md gives the reason and the evidence for each part.
package auto

import (
	"context"

	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/tensor"
)

// Auto is the method.
var Auto method.Method = auto{}

type auto struct{}

// maxTrainingRows bounds the search for neighbours, whose time grows as its square.
const maxTrainingRows = 20000

func (auto) Info() method.Info {
	return method.Info{
		Name:     "auto",
		Summary:  "needs no tuning; a contrast between neighbours on the balanced views, then a spectral cut",
		Source:   "Facet's own, described in docs/auto.md",
		MinViews: 1, MissingViews: true, Scaling: prepare.None, Partition: partition.Spectral,
	}
}

func (auto) Fit(ctx context.Context, job method.Job) (method.State, error) {
	s, random := job.Settings.(*settings), job.Random()
	used, err := s.screen(ctx, job)
	if err != nil {
		return nil, err
	}
	in, err := newInputs(job, used.Data)
	if err != nil {
		return nil, err
	}
	net := nn.NewNetwork(tensor.NewEngine(job.Device), random)
	n := s.newNetwork(net, in.widths(job))
	finish := func() (method.State, error) {
		state, err := net.State(encoderName)
		if err == nil {
			state[usedName] = used
		}
		return state, err
	}
	job.AllowTracking(finish)
	views, err := in.sample(ctx, job, maxTrainingRows, random)
	if err != nil {
		return nil, err
	}
	if err := n.train(ctx, job, views, random); err != nil {
		return nil, err
	}
	return finish()
}

func (auto) Compile(_ context.Context, job method.Job, state method.State) (method.Predictor, error) {
	in, err := newInputs(job, state[usedName].Data)
	if err != nil {
		return nil, err
	}
	net := nn.RestoreNetwork(tensor.NewEngine(job.Device), state)
	return job.Settings.(*settings).newNetwork(net, in.widths(job)).predictor(in), nil
}
