package auto

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// The plain embedding puts the weighted views side by side, and turns them onto their principal
// axes. It keeps the distances that are more than noise, and so the sizes and the levels of the clusters.

const (
	plainPrefix = "plain."
	// axesName holds a row for each axis. They include the views' weights.
	axesName = plainPrefix + "axes"
	// reliabilityName holds, for each view by each other one, the variance of it that the other's prediction has.
	reliabilityName = plainPrefix + "reliability"
)

// fillName holds the regression of one view on another.
func fillName(from, to int) string { return fmt.Sprintf("%sfill.%d.%d", plainPrefix, from, to) }

// learnJoining adds the plain embedding to the state.
func learnJoining(ctx context.Context, job method.Training, in inputs, views []view, state method.State) error {
	m := linear.NewMultiplier(job.Threads)
	defer m.Close()
	if err := learnFilling(ctx, linear.NewTeam(job.Threads), in, views, state); err != nil {
		return err
	}
	joined := join(in.fill(views, state))
	var gains []float32
	for i, v := range in {
		var gain float64
		if variance := views[i].variance(); variance > 0 {
			gain = math.Sqrt(float64(state[method.WeightsName].Data[v]) / variance)
		}
		_, variances, err := linear.Team{m}.Centre(ctx, matrix.Take(views[i], views[i].rows()))
		if err != nil {
			return err
		}
		factors := damping(variances, job.Reduced[v].Floor)
		linear.Scale(factors, gain)
		gains = append(gains, factors...)
	}
	scaleColumns(joined, gains)
	linear.Centre(joined)
	_, axes, err := m.Leading(m.Covariance(ctx, joined), job.Settings.(*settings).Latent, joined.Cols, job.Random())
	scaleColumns(axes, gains)
	state[axesName] = axes
	return err
}

// damping returns a factor for each component, which is lower the nearer its variance lies to the floor of noise. A few weak
// components would otherwise drown among dozens that are noise, when neighbours are looked for. The view keeps its variance.
func damping(variances []float64, floor float64) []float32 {
	// Noise keeps this share of its variance, since a rare group adds too little to lift a component above the floor.
	const kept = 1.0 / 16
	factors := slices.Repeat([]float32{1}, len(variances))
	var before, after float64
	for c, variance := range variances {
		if variance > 0 {
			share := kept + (1-kept)*max(1-floor/variance, 0)
			factors[c], before, after = float32(math.Sqrt(share)), before+variance, after+variance*share
		}
	}
	if after > 0 {
		linear.Scale(factors, math.Sqrt(before/after))
	}
	return factors
}

func scaleColumns(m matrix.Dense, gains []float32) {
	for i := range m.Rows {
		linear.Mul(m.Row(i), gains)
	}
}

// learnFilling regresses each view on each other one, over the samples that have both. It
// does so for complete data too, since new samples may lack a view.
func learnFilling(ctx context.Context, team linear.Team, in inputs, views []view, state method.State) error {
	reliability, weights := matrix.New(len(in), len(in)), make([]matrix.Dense, len(in)*len(in))
	err := team.Try(ctx, len(views), func(m *linear.Multiplier, from int) (err error) {
		// The ridge is one row's squared length, and matters only where few samples have both views.
		inputs, ridge := views[from], max(views[from].variance(), 1e-6)
		// Views that have the same samples share a regression.
		var (
			rows       []int
			regression linear.Regression
		)
		for to, targets := range views {
			if from == to || ctx.Err() != nil {
				continue
			}
			both := slices.DeleteFunc(inputs.rows(), func(row int) bool { return !targets.present[row] })
			if rows == nil || !slices.Equal(rows, both) {
				if regression, err = m.NewRegression(matrix.Take(inputs, both), ridge); err != nil {
					return fmt.Errorf("cannot predict view %d from view %d: %w", in[to]+1, in[from]+1, err)
				}
				rows = both
			}
			w := regression.Onto(m, m.Gather(targets, both))
			weights[from*len(in)+to], reliability.Row(to)[from] = w, float32(regression.Squares(m, w)/float64(max(len(both), 1)))
		}
		return nil
	})
	state[reliabilityName] = reliability
	for pair, w := range weights {
		if from, to := pair/len(in), pair%len(in); from != to {
			state[fillName(in[from], in[to])] = w
		}
	}
	return err
}

// fill returns the views with values in their absent rows: the mean of what the sample's others predict, by their reliability.
func (in inputs) fill(views []view, state method.State) []view {
	filled := slices.Clone(views)
	for to, targets := range views {
		if !slices.Contains(targets.present, false) {
			continue
		}
		filled[to] = targets.clone()
		reliability, total := state[reliabilityName].Row(to), make([]float64, targets.Rows)
		for from, inputs := range views {
			weights := state[fillName(in[from], in[to])]
			for row, present := range targets.present {
				if present || !inputs.present[row] {
					continue
				}
				total[row] += float64(reliability[from])
				for j, x := range inputs.Row(row) {
					linear.AddScaled(filled[to].Row(row), reliability[from]*x, weights.Row(j))
				}
			}
		}
		for row, sum := range total {
			if sum > 0 {
				linear.Scale(filled[to].Row(row), 1/sum)
			}
		}
	}
	return filled
}

func plainEmbedder(job method.Job, in inputs, state method.State) (embedder, error) {
	widths, total := in.widths(job), 0
	for from, width := range widths {
		total += width
		for to := range widths {
			if weights := state[fillName(in[from], in[to])]; from != to && (weights.Rows != width || weights.Cols != widths[to]) {
				return nil, damaged("it cannot fill in absent views")
			}
		}
	}
	axes, reliability := state[axesName], state[reliabilityName]
	if axes.Rows == 0 || axes.Cols != total || reliability.Rows != len(in) || reliability.Cols != len(in) {
		return nil, damaged("its axes do not fit its views")
	}
	return inBlocks(linear.NewTeam(job.Threads), axes.Rows, func(_ context.Context, m *linear.Multiplier, block []view) (matrix.Dense, error) {
		return m.Scores(join(in.fill(block, state)), axes, nil), nil
	}), nil
}
