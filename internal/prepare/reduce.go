package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
)

// Reduction keeps what is real in a view. It prepares the values as their kind needs, projects them on
// their principal components, and shrinks each component as far as it is noise. Unlike Balancing, it keeps
// the lengths of the rows and the view's own scale, on which a typical column has a variance of 1.
type Reduction struct {
	// Components is the most principal components that are kept of a view.
	Components int
	// Roots takes the square root of measurements with long right tails.
	Roots bool
	Keep  Keep
	// Batched says that the samples are of several batches, whose effects may pass for clusters here.
	Batched bool

	// These are what the data has shown to be no flaw.
	levelIsFinding, blanksAreValues bool
}

// Reduced describes the components that a Reduction's transform makes.
type Reduced struct {
	// Variances are those before the shrinking, which multiplies each component by its Shrinks.
	Variances, Shrinks []float64
	// Halved holds the factor by which each would be shrunk further, had it been learned from half of the samples.
	Halved []float64
	// Floor is the variance that noise gives a component. It is 0 where too few components are noise to tell.
	Floor float64
	// AboveNoise says that the first component is stronger than independent columns would make it.
	AboveNoise bool
	// Strength is the variance of the components less that of the noise in them, in typical columns.
	Strength float64
	// Narrow says that the view has few columns, Sparse that it is mostly zeros, and FewEntries that a row has only a handful of other values.
	Narrow, Sparse, FewEntries bool
	// Steps has a row for each column with only a few different values. It holds
	// how far the components move across the width over which that column is blurred.
	Steps matrix.Dense
	// Independent says that the columns are mostly discrete, and have nothing in common. The view's only gaps lie between their values.
	Independent bool
	Findings

	doubts []doubt
}

// Learn returns the steps that reduce a view, which has been scaled already.
func (r Reduction) Learn(ctx context.Context, view View, seed uint64, threads int) (Transform, Reduced, error) {
	name, err := KindOf(ctx, view, threads)
	if err != nil {
		return nil, Reduced{}, err
	}
	totalsKept := name == Counts && r.levelIsFinding
	if totalsKept {
		name = Measurements
	}
	k, err := findKind(name)
	if err != nil {
		return nil, Reduced{}, err
	}
	random := linear.NewRandom(seed)
	l := &learner{ctx: ctx, view: view, rows: matrix.Sample(view.Rows(), maxLearningRows, random), random: random, threads: threads}
	l.keep, l.batched, l.blanksAreValues, l.found.TotalsKept = r.Keep, r.Batched, r.blanksAreValues, totalsKept
	l.keepVaryingColumns()
	l.leaveOutFlawedRows(k)
	p, raw, rows, level := l.profile(), l.view, l.rows, l.overall()
	reduced := Reduced{Narrow: len(p.columns) <= narrow}
	if k.reduce(l, r); l.err != nil {
		return nil, Reduced{}, l.err
	}
	found, err := l.components(r.Components)
	if err != nil {
		return nil, Reduced{}, err
	}
	// Only concentrations and the like have totals or rows of zeros that could be a class.
	whole := name == Counts && (view.Declared || p.fractions == 0)
	l.found.Totals = name == Counts && !view.Declared
	if l.found.Totals && l.totalsAreTheFinding(level, found, whole) {
		r.levelIsFinding = true
		return r.Learn(ctx, view, seed, threads)
	}
	if r.mayLoseLevel(k, len(p.columns)) {
		found, l.found.Level = l.settleLevel(level, found, name == Counts)
	}
	if l.err != nil {
		return nil, Reduced{}, l.err
	}
	reduced.doubts = l.doubts(p, rows, level, name == Counts, whole)
	l.project(found, p, k, &reduced)
	if reduced.FewEntries || 2*len(l.levels) > len(p.columns) {
		reduced.Independent = l.isIndependent(raw, rows, p)
	}
	return l.steps, reduced, l.err
}

// mayLoseLevel says that a view's overall level is still in question. Equal totals leave a trace of depth only among many rare features.
func (r Reduction) mayLoseLevel(k kind, columns int) bool {
	return !r.Keep.Level && !r.levelIsFinding && !r.blanksAreValues && !k.keepsLengths && (k.name != Counts || columns >= wide)
}

// leaveOutFlawedRows stops learning from copies, and from wild rows that are too few to be a cluster.
func (l *learner) leaveOutFlawedRows(k kind) {
	if !l.keep.Copies {
		copies := l.copies()
		l.found.Copies = len(copies)
		l.leaveOut(copies)
	}
	// Equal totals undo other units.
	if k.name != Counts {
		wild := l.tame()
		if l.found.Wild = len(wild); len(wild) < partition.SmallestIsland {
			l.leaveOut(wild)
		}
	}
}

// doubts lists what the view has lost that the others may show to be real. p, rows and level are from before the kind's steps.
func (l *learner) doubts(p *profile, rows []int, level overall, counts, whole bool) (doubts []doubt) {
	// Wide counts are of no use with their totals, and fewer rows of zeros than this share are failures.
	const fewBlanks = 0.03
	if counts && l.found.Totals && (len(p.columns) < wide || !whole) && level.parted && l.isFactor(level) || !counts && l.found.Level {
		doubts = append(doubts, levelDoubt(level))
	}
	if !whole && !p.isSparse() && len(l.blanks) >= partition.SmallestIsland && float64(len(l.blanks)) >= fewBlanks*float64(len(rows)) {
		doubts = append(doubts, blanksDoubt(rows, l.blanks))
	}
	return doubts
}

// project adds the last steps, and completes the description. p is from before the kind's steps.
func (l *learner) project(found components, p *profile, k kind, reduced *Reduced) {
	if l.found.Absent = len(l.blanks); l.blanksAreValues {
		l.found.Blank = len(p.blank)
	}
	reduced.Sparse, reduced.Findings = l.sparse, l.found
	found.denoise(reduced, k.keepsLengths)
	// Cells that were filled in add none.
	reduced.Strength *= 1 - float64(p.gaps)/float64(p.rows*len(p.columns))
	reduced.Steps = found.ofSteps(l.levels)
	l.steps = append(l.steps, l.projection(found))
	// The length of a row with few entries says only whether the components happen to cover them.
	// And where features go undetected, a deeper sample also lies further out in its class's direction.
	const fewEntries = 40
	reduced.FewEntries = l.sparse && p.entries < fewEntries*p.rows
	if reduced.FewEntries || l.evensLengths || l.found.Level && l.sparse {
		l.steps = append(l.steps, Step{Name: UnitRows})
	}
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

// leaveOut stops learning from some rising rows, unless too few others remain.
func (l *learner) leaveOut(rows []int) {
	if len(rows) > 0 && len(l.rows)-len(rows) > 1 {
		l.rows = slices.DeleteFunc(slices.Clone(l.rows), func(row int) bool {
			_, found := slices.BinarySearch(rows, row)
			return found
		})
		l.summary, l.profiled = nil, nil
	}
}

// standardise gives each column a mean of 0 and divides it by its spread, both from its observed cells.
// It then fills in the others.
func (l *learner) standardise(spread func(c column, variance float64) float64) {
	l.tame()
	p := l.profile()
	scores := shifting(len(p.columns), func(j int) (float64, float64) {
		mean, variance, _ := p.moments(j)
		return mean, spread(p.columns[j], variance)
	})
	l.levels = scoreLevels(l.findLevels(), scores.Row(1))
	l.add(ClippedScores, scores)
	if p.gaps > 0 || l.fills {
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
