package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Reduction keeps what is real in a view. It prepares the values as their kind needs, projects them on
// their principal components, and shrinks each component as far as it is noise. Unlike Balancing, it keeps
// the lengths of the rows and the view's own scale, on which a typical column has a variance of 1.
type Reduction struct {
	// Components is the most principal components that are kept of a view.
	Components int
	// Roots takes the square root of measurements with long right tails.
	Roots bool
}

// Reduced describes the components that a Reduction's transform makes.
type Reduced struct {
	// Variances are those before the shrinking, which multiplies each component by its Shrinks.
	Variances, Shrinks []float64
	// AboveNoise says that the first component is stronger than independent columns would make it.
	AboveNoise bool
	// Strength is the variance of the components less that of the noise in them, in typical columns.
	Strength float64
	// Narrow says that the view has few columns, Sparse that it is mostly zeros, and FewEntries that a row has only a handful of other values.
	Narrow, Sparse, FewEntries bool
	// Steps has a row for each column with only a few different values. It holds
	// how far the components move across the width over which that column is blurred.
	Steps matrix.Dense
}

// Learn returns the steps that reduce a view, which has been scaled already. A kind that is
// not declared is guessed anew, since a scaling such as z-scores turns counts into measurements.
func (r Reduction) Learn(ctx context.Context, view View, seed uint64, threads int) (Transform, Reduced, error) {
	name, err := KindOf(ctx, view)
	if err != nil {
		return nil, Reduced{}, err
	}
	k, err := findKind(name)
	if err != nil {
		return nil, Reduced{}, err
	}
	random := linear.NewRandom(seed)
	l := &learner{ctx: ctx, view: view, rows: matrix.Sample(view.Rows(), maxLearningRows, random), random: random, threads: threads}
	l.keepVaryingColumns()
	p := l.profile()
	reduced := Reduced{Narrow: len(p.columns) <= narrow}
	if k.reduce(l, r); l.err != nil {
		return nil, Reduced{}, l.err
	}
	reduced.Sparse = l.sparse
	found, err := l.components(r.Components)
	if err != nil {
		return nil, Reduced{}, err
	}
	found.denoise(&reduced, k.keepsLengths)
	// Cells that were filled in add none.
	reduced.Strength *= 1 - float64(p.gaps)/float64(p.rows*len(p.columns))
	reduced.Steps = found.ofSteps(l.levels)
	l.steps = append(l.steps, found.step())
	// The length of a row with few entries says only whether the components happen to cover them.
	const fewEntries = 40
	if reduced.FewEntries = l.sparse && p.entries < fewEntries*p.rows; reduced.FewEntries {
		l.steps = append(l.steps, Step{Name: UnitRows})
	}
	return l.steps, reduced, nil
}

// keepVaryingColumns drops those that are constant. They tell nothing, and give no scale on which to judge a new sample's value.
func (l *learner) keepVaryingColumns() {
	p := l.profile()
	varying := p.varying()
	if len(varying) == len(p.columns) {
		return
	}
	if len(varying) == 0 {
		varying = []int{0}
	}
	l.keepColumns(varying)
	// If only columns of zeros went, the rows need not be read again.
	kept, cells := *p, 0
	kept.columns = make([]column, len(varying))
	for i, j := range varying {
		kept.columns[i], cells = p.columns[j], cells+p.columns[j].entries+p.columns[j].gaps
	}
	if cells == p.entries+p.gaps {
		l.profiled = &kept
	}
}

func (l *learner) keepColumns(columns []int) {
	stored := matrix.New(len(columns), indexParts)
	for i, j := range columns {
		storeIndex(stored.Row(i), j)
	}
	l.add(Select, stored)
}

// leaveOutBlanks stops learning from the rows of zeros, unless too few others remain.
func (l *learner) leaveOutBlanks() {
	if blank := l.profile().blank; len(blank) > 0 && len(l.rows)-len(blank) > 1 {
		l.rows = slices.DeleteFunc(slices.Clone(l.rows), func(row int) bool {
			_, found := slices.BinarySearch(blank, row)
			return found
		})
		l.summary, l.profiled = nil, nil
	}
}

// treatBlanksAsAbsent is for a view in which no sample that was measured gives a row of zeros.
func (l *learner) treatBlanksAsAbsent() {
	l.leaveOutBlanks()
	p := l.profile()
	l.add(ZerosAbsent, matrix.Dense{})
	l.profiled = p
}

// hardlyHasZeros says that, rows of zeros aside, a value of exactly 0 is too rare for a whole row to have it.
func (l *learner) hardlyHasZeros() bool {
	const fewestColumns, rare = 3, 0.05
	p := l.profile()
	others := (p.rows-len(p.blank))*len(p.columns) - p.gaps
	return len(p.columns) >= fewestColumns && p.entries > 0 && float64(p.entries) > (1-rare)*float64(others)
}

// standardise gives each column a mean of 0 and divides it by its spread, both from its observed cells.
// It then fills in the others.
func (l *learner) standardise(spread func(c column, variance float64) float64) {
	p := l.profile()
	scores := shifting(len(p.columns), func(j int) (float64, float64) {
		mean, variance, _ := p.moments(j)
		return mean, spread(p.columns[j], variance)
	})
	l.levels = scoreLevels(l.findLevels(), scores.Row(1))
	l.add(ClippedScores, scores)
	if p.gaps > 0 {
		l.learnFilling(Fill, l.view.WithGaps())
	}
}

func deviation(_ column, variance float64) float64 { return math.Sqrt(variance) }

// temper is halfway to z-scores, for columns of one unit. Without it the few largest
// would decide everything, and z-scores would blow up the rare ones, which are mostly noise.
func (l *learner) temper() {
	p := l.profile()
	variances, typical := make([]float64, len(p.columns)), 0.0
	for j := range variances {
		_, variances[j], _ = p.moments(j)
		typical += variances[j] / float64(len(variances))
	}
	divisors := shifting(len(variances), func(j int) (float64, float64) { return 0, math.Pow(variances[j]+typical/10, 0.25) })
	l.add(Temper, divisors.Slice(1, 2))
	l.sparse, l.entries = p.zeros() > sparseZeros, p.entries
}

// weighSparse prepares values that are mostly zeros, such as words or pixels, where a row's length depends on little but its number of entries.
func (l *learner) weighSparse() {
	if l.profile().gaps > 0 {
		l.learnFilling(FillCounts, logged(l.view.WithGaps()))
	}
	l.add(EqualTotals, matrix.RowOf(1))
	l.add(Sqrt, matrix.Dense{})
	l.temper()
	l.add(UnitRows, matrix.Dense{})
}
