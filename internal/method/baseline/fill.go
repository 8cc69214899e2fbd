package baseline

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// ridge is the penalty of the regressions between views, in units of one balanced
// row's squared length. It matters only where few samples have both views.
const ridge = 1

// learningSample bounds the samples that relate the views. The bound is high, as few of them may have both of two views.
func learningSample(job method.Job) method.Job {
	const most = 100_000
	random := job.Random()
	return job.Only(matrix.Sample(random.Perm(job.Samples()), most, random))
}

func fillName(from, to int) string { return fmt.Sprintf("fill.%d.%d", from, to) }

// learnFilling regresses each balanced view on each other one, over the samples
// that have both. It does so for complete data too, since new samples may lack a view.
func learnFilling(ctx context.Context, job method.Job, state method.State) error {
	job = learningSample(job)
	views, err := job.BalancedViews(ctx)
	if err != nil {
		return err
	}
	multiplier := linear.NewMultiplier(job.Threads)
	defer multiplier.Close()
	for from, inputs := range views {
		for to, targets := range views {
			if err := ctx.Err(); err != nil {
				return err
			}
			if from == to {
				continue
			}
			both := slices.DeleteFunc(job.Views[from].Rows(), func(row int) bool { return !job.Views[to].Present[row] })
			regression, err := multiplier.NewRegression(matrix.Take(inputs, both), ridge)
			if err != nil {
				return fmt.Errorf("cannot predict view %d from view %d: %w", to+1, from+1, err)
			}
			state[fillName(from, to)] = regression.Onto(multiplier, matrix.Take(targets, both))
		}
	}
	return nil
}

// fillAndJoin fills each absent row of views, in place, with the sum of what the
// present views predict. It stretches that to the usual length of 1, or else the
// samples that lack the same view would be close for that alone.
func fillAndJoin(job method.Job, views []matrix.Dense, state method.State) (matrix.Dense, error) {
	for to, targets := range views {
		for row, present := range job.Views[to].Present {
			if present {
				continue
			}
			for from, inputs := range views {
				if !job.Views[from].Present[row] {
					continue
				}
				weights := state[fillName(from, to)]
				if weights.Rows != inputs.Cols || weights.Cols != targets.Cols {
					return matrix.Dense{}, fault.Stored.Errorf("the model is damaged: it cannot fill in absent views; fit it again")
				}
				for j, x := range inputs.Row(row) {
					linear.AddScaled(targets.Row(row), x, weights.Row(j))
				}
			}
			linear.Normalise(targets.Row(row))
		}
	}
	return matrix.Join(views), nil
}
