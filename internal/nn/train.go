package nn

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/tensor"
)

// Trainer runs the stages of one network, with one optimizer.
type Trainer struct {
	Adam     *Adam
	Random   *rand.Rand
	Progress func(Progress)
	// Journal is shared by all of a fit's trainers. It may be nil.
	Journal *Journal

	log *stepLog
}

// Stage is a number of epochs over shuffled batches.
type Stage struct {
	Name   string
	Epochs int
	// Batches are drawn from the given Rows of the Tables.
	Tables    []*tensor.Table
	Rows      []int
	BatchSize int
	// DropShort drops the last, short batch, unless it is the only one. A last
	// batch of one row is always dropped, since it has no variance.
	DropShort bool
	// Objective traces the loss of a batch, which has a tensor for each table.
	// It is asked at epoch 1, and again at each of the epochs in ChangesAt.
	Objective func(batch []*tensor.Tensor, epoch int) Loss
	ChangesAt []int
}

// Epochs calls epoch with 1 to count, reports progress, and says where an error
// arose. It serves stages with their own loop, which make each update through Step.
func (t *Trainer) Epochs(ctx context.Context, stage string, count int, epoch func(number int) error) error {
	if count == 0 {
		return ctx.Err()
	}
	t.Journal = cmp.Or(t.Journal, &Journal{})
	t.log = t.Journal.logOf(t.Adam.engine)
	t.Progress(Progress{Stage: stage, Epochs: count})
	for number := 1; number <= count && ctx.Err() == nil; number++ {
		t.log.Means = t.log.Means[:0]
		err := epoch(number)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return fmt.Errorf("epoch %d of stage %q: %w", number, stage, err)
		}
		t.Progress(Progress{Stage: stage, Epoch: number, Epochs: count, Terms: t.log.Means})
	}
	return ctx.Err()
}

// Step calls run, whose terms count for the given share of the epoch's means. A
// resumed fit leaves out the calls that its checkpoint covers. So run must draw no
// random numbers, and if it fails for a cancellation it must have changed nothing.
func (t *Trainer) Step(share float64, run func() ([]TermValue, error)) error {
	return t.Journal.step(t.log, share, run)
}

// Train runs a stage.
func (t *Trainer) Train(ctx context.Context, stage Stage) error {
	if len(stage.Rows) < 2 {
		return fmt.Errorf("stage %q needs at least 2 samples that have every view, and there are %d; add some, or leave out the rarest view", stage.Name, len(stage.Rows))
	}
	run := stageRun{Trainer: t, stage: stage, order: slices.Clone(stage.Rows), steps: map[int]batchStep{}}
	defer run.forgetSteps()
	return t.Epochs(ctx, stage.Name, stage.Epochs, func(number int) error { return run.epoch(ctx, number) })
}

// stageRun is a stage under way.
type stageRun struct {
	*Trainer
	stage Stage
	order []int
	// steps holds a step for each size of batch.
	steps map[int]batchStep
}

type batchStep struct {
	*Step
	index *tensor.Index
}

func (r *stageRun) epoch(ctx context.Context, number int) error {
	if slices.Contains(r.stage.ChangesAt, number) {
		r.forgetSteps()
	}
	r.Random.Shuffle(len(r.order), func(i, j int) { r.order[i], r.order[j] = r.order[j], r.order[i] })
	size := min(r.stage.BatchSize, len(r.order))
	used := len(r.order)
	if short := used % size; r.stage.DropShort || short == 1 {
		used -= short
	}
	for start := 0; start < used && ctx.Err() == nil; start += size {
		rows := r.order[start:min(start+size, used)]
		if err := r.step(rows, number, float64(len(rows))/float64(used)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *stageRun) step(rows []int, epoch int, share float64) error {
	engine := r.Adam.engine
	step, compiled := r.steps[len(rows)]
	if !compiled {
		index := engine.NewIndex(len(rows))
		made, err := r.Adam.NewStep(func(g *tensor.Graph) Loss { return r.stage.Objective(Batch(g, r.stage.Tables, index), epoch) })
		if err != nil {
			return err
		}
		step = batchStep{made, index}
		r.steps[len(rows)] = step
	}
	step.index.Set(rows)
	engine.SeedNoise(r.Random.Uint32())
	return r.Step(share, step.Run)
}

func (r *stageRun) forgetSteps() {
	for _, step := range r.steps {
		step.Free()
	}
	clear(r.steps)
}

// Batch gathers the same rows of each table.
func Batch(g *tensor.Graph, tables []*tensor.Table, index *tensor.Index) []*tensor.Tensor {
	batch := make([]*tensor.Tensor, len(tables))
	for i, table := range tables {
		batch[i] = g.Gather(table, index)
	}
	return batch
}
