package prepare

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// learner builds a transform a step at a time. After its first error, what it learns means nothing.
type learner struct {
	ctx context.Context //nolint:containedctx // A learner lasts for one call.
	// view has been through the steps so far, and rows are those of its rows that are learned from.
	view  View
	rows  []int
	steps Transform
	// summary and profiled describe the view as it is now, or are nil.
	summary  *summary
	profiled *profile
	err      error
	// block is the memory that eachPart reuses.
	block []float32

	// emptyColumns counts those that a Balancing has dropped.
	emptyColumns int

	// The rest serves a Reduction. With sparse, the steps leave most values at 0, and about so many entries.
	random  *rand.Rand
	threads int
	sparse  bool
	entries int
	levels  []level
	// blanks lists the rows of zeros that were taken as absent, which none is with blanksAreValues.
	blanks          []int
	blanksAreValues bool
	keep            Keep
	batched         bool
	// fills asks for a filling even if no cell of these rows needs one.
	fills bool
	// evensLengths asks for rows of length 1 after the projection.
	evensLengths bool
	found        Findings
}

// add appends a step that does not project.
func (l *learner) add(name string, stored matrix.Dense) {
	step := Step{name, stored}
	l.steps, l.view, l.summary, l.profiled = append(l.steps, step), step.lazily(l.view), nil, nil
}

// eachRow visits the learner's rows of a source, in memory that it reuses.
func (l *learner) eachRow(source matrix.Source, visit func(row []float32)) {
	_, cols := source.Dims()
	row := make([]float32, cols)
	for _, i := range l.rows {
		if l.err = cmp.Or(l.err, l.ctx.Err()); l.err != nil {
			return
		}
		source.CopyRow(row, i)
		visit(row)
	}
}

// eachPart reads a few rows, with NaN for their NA cells, and shares the numbers below count among the threads.
// So one thread at a time meets a number, in the order of the rows.
func (l *learner) eachPart(rows []int, count int, visit func(i int, row []float32, from, to int)) {
	const partSize = 1024
	if l.err != nil {
		return
	}
	team, source := linear.NewTeam(l.threads), l.view.WithGaps()
	l.block = slices.Grow(l.block[:0], len(rows)*l.view.Columns())
	block := matrix.Dense{Rows: len(rows), Cols: l.view.Columns(), Data: l.block[:len(rows)*l.view.Columns()]}
	if l.err = team.TakeInto(l.ctx, block, source, rows); l.err != nil {
		return
	}
	l.err = team.EachBlock(l.ctx, count, partSize, func(_ *linear.Multiplier, from, to int) {
		for i := range block.Rows {
			visit(i, block.Row(i), from, to)
		}
	})
}

// rowsAtOnce is how many eachPart is best given.
func (l *learner) rowsAtOnce() int {
	const blockValues, fewest = 1 << 20, 16
	return max(blockValues/l.view.Columns(), fewest)
}

// summary describes the columns of some rows.
type summary struct {
	rows     float64
	negative bool
	// columns counts the dropped ones too.
	columns int
	// squares sums the squared distances from the mean.
	means, squares, nonZeros []float64
}

// summarise uses Welford's update, which leaves a constant column's squares at exactly 0.
func (l *learner) summarise() *summary {
	if l.summary != nil {
		return l.summary
	}
	cols := l.view.Columns()
	s := summary{columns: cols + l.emptyColumns, means: make([]float64, cols), squares: make([]float64, cols), nonZeros: make([]float64, cols)}
	l.eachRow(l.view.Values, func(row []float32) {
		s.rows++
		share := 1 / s.rows
		for j, x := range row {
			step := float64(x) - s.means[j]
			s.means[j] += step * share
			s.squares[j] += step * (float64(x) - s.means[j])
			if x != 0 {
				s.nonZeros[j]++
				s.negative = s.negative || x < 0
			}
		}
	})
	l.summary = &s
	return l.summary
}

// zeros returns the share of the values that are 0.
func (s *summary) zeros() float64 {
	var nonZeros float64
	for _, count := range s.nonZeros {
		nonZeros += count
	}
	return 1 - nonZeros/(s.rows*float64(s.columns))
}

// scores returns what shift needs to give z-scores.
func (s *summary) scores() matrix.Dense {
	return shifting(len(s.means), func(j int) (float64, float64) { return s.means[j], math.Sqrt(s.squares[j] / max(s.rows, 1)) })
}

// shifting returns what shift stores. A column without spread is moved, and not stretched.
func shifting(columns int, of func(j int) (offset, spread float64)) matrix.Dense {
	stored := matrix.New(2, columns)
	for j := range columns {
		offset, spread := of(j)
		stored.Row(0)[j], stored.Row(1)[j] = float32(offset), cmp.Or(float32(min(spread, math.MaxFloat32)), 1)
	}
	return stored
}

// centre moves each column to a mean of 0.
func (l *learner) centre() { l.add(Centre, l.summarise().scores().Slice(0, 1)) }
