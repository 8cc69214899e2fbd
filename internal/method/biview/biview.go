// Package biview holds the methods for exactly two views: COMPLETER, MCMVC-M and MCMVC-I.
// Each view has an autoencoder with a softmax code, and k-means clusters the joined codes.
package biview

import (
	"context"

	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// variant is one method of the family.
type variant struct{ name, summary, source string }

// The methods.
var (
	Completer = variant{
		"completer", "two views; mutual information between the codes, and prediction of a missing one",
		`Lin et al., "COMPLETER: Incomplete Multi-view Clustering via Contrastive Prediction"`,
	}
	MCMVCM = variant{"mcmvc-m", "two views; COMPLETER with view labels, a variance term and squared distance between the codes", method.MCMVCSource}
	MCMVCI = variant{"mcmvc-i", "two views; mcmvc-m with InfoNCE in place of the squared distance", method.MCMVCSource}
)

func (m variant) Info() method.Info {
	return method.Info{
		Name: m.name, Summary: m.summary, Source: m.source,
		MinViews: 2, MaxViews: 2, MissingViews: true, Scaling: method.ScaleNonNegative, Presets: presets.List(),
	}
}

func (m variant) Fit(ctx context.Context, job method.Job) (method.State, error) {
	s := job.Settings.(*settings)
	engine, random := tensor.NewEngine(job.Device), job.Random()
	net, tables := nn.NewNetwork(engine, random), job.Tables(engine)
	n := newNetwork(net, s, job.Widths(), m == MCMVCI)
	job.Offer(func() (method.State, error) { return n.finish(ctx, job, net, tables) })
	err := job.Trainer(engine, random, s.Rate).Train(ctx, nn.Stage{
		Name: "train", Epochs: s.Epochs, Tables: tables, Rows: job.Complete(), BatchSize: s.BatchSize,
		Objective: n.objective, ChangesAt: []int{s.PredictionStart},
	})
	if err != nil {
		return nil, err
	}
	return n.finish(ctx, job, net, tables)
}

// finish makes a model of the weights as they are.
func (n network) finish(ctx context.Context, job method.Job, net *nn.Network, tables []*tensor.Table) (method.State, error) {
	embedding, err := n.embed(ctx, job, tables)
	if err != nil {
		return nil, err
	}
	state, err := net.State("encoder", "predictor")
	if err != nil {
		return nil, err
	}
	return state, method.State(state).FindCentres(ctx, job, embedding, n.Restarts)
}

func (m variant) Predict(ctx context.Context, job method.Job, state method.State) (method.Prediction, error) {
	s := job.Settings.(*settings)
	engine := tensor.NewEngine(job.Device)
	embedding, err := newCoder(nn.RestoreNetwork(engine, state), s, job.Widths()).embed(ctx, job, job.Tables(engine))
	if err != nil {
		return method.Prediction{}, err
	}
	return state.NearestCentres(job, embedding)
}
