package auto

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// The learned embedding is a network's code of the whitened views. It finds classes that the strongest
// components hide, as in image descriptors, but evens out the sizes and the densities of clusters.

const (
	whiteningPrefix = "whitening."
	// UnitRowsName is a row in the state, with 1 for each view whose whitened rows get a length of 1.
	UnitRowsName = whiteningPrefix + "unit"
)

// GainsName is a row in the state, with what whitening multiplies each of a view's components by.
func GainsName(v int) string { return fmt.Sprint(whiteningPrefix, v) }

// shrinksName is a view's prepare.Reduced.Shrinks, as a row in the state that Fit returns.
func shrinksName(v int) string { return fmt.Sprint("shrinks.", v) }

// learnWhitening undoes the shrinking, evens out the components of a dense view, and brings the rows to a
// length of about 1. A sparse view's components are even already, and its weak ones are noise.
func (s *settings) learnWhitening(job method.Job, in inputs, views []view, state method.State) {
	// It keeps a component that holds only rounding from being raised to the others.
	const floor = 0.03
	unit := matrix.New(1, len(job.Views))
	state[UnitRowsName] = unit
	for i, v := range in {
		reduced, gains, squares := job.Reduced[v], matrix.New(1, views[i].Cols), 0.0
		state[shrinksName(v)] = matrix.New(1, views[i].Cols)
		for c, variance := range reduced.Variances {
			if variance == 0 {
				continue
			}
			state[shrinksName(v)].Data[c] = float32(reduced.Shrinks[c])
			gain := 1.0
			if !reduced.Sparse {
				gain = math.Pow(math.Sqrt(variance/reduced.Variances[0])+floor, -s.Whitening)
			}
			gains.Data[c], squares = float32(gain/reduced.Shrinks[c]), squares+gain*gain*variance
		}
		if squares > 0 {
			linear.Scale(gains.Data, 1/math.Sqrt(squares))
		}
		// In few dimensions a row's length tells clusters apart, and in many it is mostly noise.
		if state[GainsName(v)] = gains; !reduced.Narrow {
			unit.Data[v] = 1
		}
	}
}

// whiten returns copies of the views, as the network reads them.
func (in inputs) whiten(views []view, state method.State) []view {
	whitened := make([]view, len(in))
	for i, v := range in {
		whitened[i] = views[i].clone()
		scaleColumns(whitened[i].Dense, state[GainsName(v)].Data)
		if state[UnitRowsName].Data[v] == 1 {
			for row := range whitened[i].Rows {
				linear.Normalise(whitened[i].Row(row))
			}
		}
	}
	return whitened
}

// evenOut is whiten, but leaves the components shrunk. A network can learn to ignore noise, and a search for neighbours cannot.
func (in inputs) evenOut(views []view, state method.State) []view {
	shrunk := make([]view, len(in))
	for i, v := range in {
		shrunk[i] = views[i].clone()
		scaleColumns(shrunk[i].Dense, state[shrinksName(v)].Data)
	}
	return in.whiten(shrunk, state)
}

func hasNetwork(state method.State) bool {
	for name := range state {
		if strings.HasPrefix(name, encoderName) {
			return true
		}
	}
	return false
}

// learnedEmbedder gives each sample's fused code.
func learnedEmbedder(job method.Job, in inputs, state method.State) (embedder, error) {
	widths := in.widths(job)
	for i, v := range in {
		if len(state[GainsName(v)].Data) != widths[i] || len(state[UnitRowsName].Data) != len(job.Views) {
			return nil, damaged("its whitening does not fit its views")
		}
	}
	// Threads that shared each small batch would mostly wait for one another, so each has a network of its own.
	team := linear.NewTeam(job.Threads)
	evaluators := make([]*nn.Evaluator, len(team))
	return inBlocks(team, job.Settings.(*settings).Latent, func(ctx context.Context, m *linear.Multiplier, block []view) (matrix.Dense, error) {
		evaluator := &evaluators[slices.Index(team, m)]
		if *evaluator == nil {
			n := job.Settings.(*settings).newNetwork(nn.RestoreNetwork(tensor.NewEngine(cpu.New(1, backend.F32)), state), widths)
			*evaluator = nn.NewEvaluator(n.engine, func(batch []*tensor.Tensor) []*tensor.Tensor {
				_, fused := n.encode(batch)
				return []*tensor.Tensor{fused}
			})
		}
		results, err := (*evaluator).Run(ctx, batchOrder(in.whiten(block, state)))
		if err != nil {
			return matrix.Dense{}, err
		}
		return results[0], nil
	}), nil
}

// nearest returns count other samples for each, or all if there are fewer. Two samples
// score 1 − distance²/2 in each view that both have. That is about 0 for strangers,
// and so 0 is what a view scores that either lacks.
func nearest(ctx context.Context, views []view, count, threads int) ([][]int, error) {
	queries := matrix.Dense{Rows: views[0].Rows}
	for _, v := range views {
		queries.Cols += v.Cols + 2
	}
	candidates := queries
	queries.Data, candidates.Data = make([]float32, 0, queries.Rows*queries.Cols), make([]float32, 0, queries.Rows*queries.Cols)
	for i := range queries.Rows {
		for _, v := range views {
			// The score is x·y + (1 − |x|²)/2 + (1 − |y|²)/2, so two more columns make it one product.
			var has, slack float32
			if v.present[i] {
				has, slack = 1, float32(1-linear.Dot(v.Row(i), v.Row(i)))/2
			}
			queries.Data = append(append(queries.Data, v.Row(i)...), has, slack)
			candidates.Data = append(append(candidates.Data, v.Row(i)...), slack, has)
		}
	}
	lists, err := graph.InnerProduct.Search(ctx, queries, candidates, count+1, threads)
	return lists.Others(count).Rows, err
}
