// Package auto is the default method. It reduces each view to its real components, weighs the
// views, and embeds the samples in two ways: plainly, and by a network that it trains. A pool
// of graphs then divides them at each number of clusters, and one score chooses among those levels.
// docs/auto.md describes each part.
package auto

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/seq"
	"github.com/facetclust/facet/internal/tensor"
)

// Auto is the method.
var Auto method.Method = auto{}

type auto struct{}

// maxTrainingRows bounds the search for neighbours, whose time grows as its square. It is twice
// the usual landmarks, since the embeddings need show no cluster that is too small to have some among those.
const maxTrainingRows = 10000

func (auto) Info() method.Info {
	return method.Info{
		Name:     "auto",
		Summary:  "needs no tuning; weighs the views, and keeps the clusters that explain them best",
		Source:   "Facet's own, described in docs/auto.md",
		MinViews: 1, MissingViews: true, Scaling: prepare.None, Partition: partition.Spectral,
		Divide: divide, WeighsViews: true, Revision: 3,
	}
}

func (auto) Fit(ctx context.Context, job method.Training) (method.State, error) {
	s, state := job.Settings.(*settings), method.State{}
	for v, reduced := range job.Reduced {
		state[stepsName(v)] = reduced.Steps
	}
	if err := s.weigh(ctx, job, state); err != nil {
		return nil, err
	}
	in, err := newInputs(job.Job, state)
	if err != nil {
		return nil, err
	}
	random := job.Random()
	views, err := in.sample(ctx, job.Job, maxTrainingRows, random)
	if err != nil {
		return nil, err
	}
	if err := learnJoining(ctx, job, in, views, state); err != nil {
		return nil, err
	}
	s.learnWhitening(job.Job, in, views, state)
	// The network treats all of its views alike, which would overrule a user's weight.
	if s.plainOnly || hasGivenWeights(job) {
		return state, nil
	}
	net := nn.NewNetwork(tensor.NewEngine(job.Device), random)
	n := s.newNetwork(net, in.widths(job.Job))
	finish := func() (method.State, error) {
		trained, err := net.State(encoderName)
		if err == nil {
			maps.Copy(trained, state)
		}
		return trained, err
	}
	job.AllowTracking(finish)
	blurred, _ := in.blur(job.Job, views, state)
	if err := n.train(ctx, job, in.whiten(blurred, state), random); err != nil {
		return nil, err
	}
	return finish()
}

func hasGivenWeights(job method.Training) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(job.Weights)), func(weight float64) bool { return weight > 0 })
}

// embedder gives the embedding of the views in use. It is not safe for concurrent use.
type embedder func(ctx context.Context, views []view) (matrix.Dense, error)

// inBlocks returns an embedder that shares the rows among a team, a block at a time.
func inBlocks(team linear.Team, width int, embed func(ctx context.Context, m *linear.Multiplier, block []view) (matrix.Dense, error)) embedder {
	const blockRows = 256
	return func(ctx context.Context, views []view) (matrix.Dense, error) {
		embedding := matrix.New(views[0].Rows, width)
		return embedding, team.Try(ctx, (embedding.Rows+blockRows-1)/blockRows, func(m *linear.Multiplier, i int) error {
			from, to := i*blockRows, min((i+1)*blockRows, embedding.Rows)
			part, err := embed(ctx, m, seq.Map(views, func(v view) view { return view{v.Slice(from, to), v.present[from:to]} }))
			if bad, ok := errors.AsType[*nn.NotFiniteError](err); ok {
				bad.Row += from
			}
			copy(embedding.Slice(from, to).Data, part.Data)
			return err
		})
	}
}

func (auto) Compile(_ context.Context, job method.Job, state method.State) (method.Predictor, error) {
	in, err := newInputs(job, state)
	if err != nil {
		return nil, err
	}
	compile := plainEmbedder
	if hasNetwork(state) {
		compile = learnedEmbedder
	}
	embed, err := compile(job, in, state)
	return func(ctx context.Context, job method.Job) (p method.Prediction, err error) {
		done := 0
		p.Embedding, err = job.InChunks(func(chunk method.Job) (matrix.Dense, error) {
			views, err := in.of(ctx, chunk)
			if err != nil {
				return matrix.Dense{}, err
			}
			for _, count := range countViews(views) {
				if done++; count == 0 {
					p.Uninformed = append(p.Uninformed, done-1)
				}
			}
			return embed(ctx, views)
		})
		return p, err
	}, err
}
