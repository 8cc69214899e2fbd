package multilevel

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/tensor"
)

// enhance pulls each view's assignments towards the groups that k-means finds in its features.
func (c coder) enhance(ctx context.Context, job method.Job, trainer *nn.Trainer, tables []*tensor.Table) error {
	groups, err := c.group(ctx, job, tables)
	if err != nil {
		return err
	}
	// A resumed fit has later weights by now, so it takes the groups from its checkpoint.
	c.engine.KeepDense("groups", groups)
	step, err := c.newWholeStep(trainer.Adam, tables)
	if err != nil {
		return err
	}
	defer step.Free()
	towardsGroups := func() ([]nn.TermValue, error) {
		qs, err := c.allAssignments(ctx, tables)
		if err != nil {
			return nil, err
		}
		targets := make([][]int, len(qs))
		for v, q := range qs {
			targets[v] = matched(convert[int](groups.Row(v)), method.Likeliest(q).Clusters, c.k)
		}
		return step.run(ctx, targets)
	}
	return trainer.Epochs(ctx, "enhance", c.EnhanceEpochs, func(int) error { return trainer.Step(1, towardsGroups) })
}

func convert[To, From int | float32](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

// allAssignments returns each view's q for every sample.
func (c coder) allAssignments(ctx context.Context, tables []*tensor.Table) ([]matrix.Dense, error) {
	return nn.Evaluate(ctx, c.engine, tables, func(xs []*tensor.Tensor) []*tensor.Tensor { return c.assignments(c.encoders.Codes(xs)) })
}

// group runs k-means on each view's features, min-max scaled. It returns a row of group numbers for each view.
func (c coder) group(ctx context.Context, job method.Job, tables []*tensor.Table) (matrix.Dense, error) {
	hs, err := nn.Evaluate(ctx, c.engine, tables, func(xs []*tensor.Tensor) []*tensor.Tensor { return c.features(c.encoders.Codes(xs)) })
	if err != nil {
		return matrix.Dense{}, err
	}
	groups := matrix.New(len(hs), job.Samples())
	for v, h := range hs {
		features := prepare.View{Values: h, Present: slices.Repeat([]bool{true}, h.Rows)}
		scaling, err := prepare.Scale(ctx, features, prepare.MinMax)
		if err != nil {
			return matrix.Dense{}, err
		}
		points := matrix.Collect(scaling.Lazily(features).Values)
		centres, err := cluster.KMeans(ctx, points, c.k, cluster.KMeansOptions{Restarts: c.Restarts, Seed: job.Seed, Threads: job.Threads})
		if err != nil {
			return matrix.Dense{}, err
		}
		numbers, _ := cluster.Assign(points, centres)
		copy(groups.Row(v), convert[float32](numbers))
	}
	return groups, nil
}

// matched renames groups, one-to-one, to agree with clusters as often as they can.
func matched(groups, clusters []int, k int) []int {
	partners := cluster.Match(cluster.Overlaps(groups, clusters), k, k)
	renamed := make([]int, len(groups))
	for i, group := range groups {
		renamed[i] = partners[group]
	}
	return renamed
}

// wholeStep is one step of Adam on the whole data set, a chunk at a time.
type wholeStep struct {
	*nn.Accumulator
	samples   int
	chunkRows int
	index     *tensor.Index
	// targets has a one-hot matrix for each view. Rows past the end of the data are zeros.
	targets []*tensor.Variable
}

func (c coder) newWholeStep(adam *nn.Adam, tables []*tensor.Table) (s wholeStep, err error) {
	s.samples = tables[0].Rows
	s.chunkRows = min(c.BatchSize, s.samples)
	s.index = c.engine.NewIndex(s.chunkRows)
	s.Accumulator, err = adam.NewAccumulator(func(g *tensor.Graph) nn.Loss {
		var targets []*tensor.Tensor
		for range tables {
			oneHot := c.engine.NewVariable(s.chunkRows, c.k)
			s.targets, targets = append(s.targets, oneHot), append(targets, g.Read(oneHot).Scale(1/float64(s.samples)))
		}
		return c.enhancement(nn.Batch(g, tables, s.index), targets)
	})
	return s, err
}

// run makes the step, towards each view's target cluster for each sample.
func (s wholeStep) run(ctx context.Context, targets [][]int) ([]nn.TermValue, error) {
	var total nn.TermValue
	rows, oneHot := make([]int, 0, s.chunkRows), matrix.New(s.chunkRows, s.targets[0].Cols)
	for start := 0; start < s.samples; start += s.chunkRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows = rows[:0]
		for row := start; row < min(start+s.chunkRows, s.samples); row++ {
			rows = append(rows, row)
		}
		s.index.Set(rows)
		for v, variable := range s.targets {
			clear(oneHot.Data)
			for i, row := range rows {
				oneHot.Row(i)[targets[v][row]] = 1
			}
			variable.Set(oneHot.Data)
		}
		terms, err := s.Add()
		if err != nil {
			return nil, err
		}
		total = nn.TermValue{Name: terms[0].Name, Value: total.Value + terms[0].Value}
	}
	return []nn.TermValue{total}, s.Descend()
}
