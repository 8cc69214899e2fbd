package prepare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// guessedRows is how many rows a guess looks at.
const guessedRows = 2000

// KindOf returns a view's kind. If it has none, it guesses one from a sample of its rows.
func KindOf(ctx context.Context, view View, threads int) (Kind, error) {
	if view.Kind != "" {
		return view.Kind, nil
	}
	// A guess rests on the typical column, so among very many it needs only some, and fewer rows of each.
	const mostCells, fewestRows = 40_000_000, 100
	rows := min(guessedRows, max(mostCells/view.Columns(), fewestRows))
	l := &learner{ctx: ctx, view: view, rows: matrix.Sample(view.Rows(), rows, linear.NewRandom(0)), threads: threads}
	if view.Columns() > typicalColumns {
		l.keepColumns(seq.Spaced(seq.UpTo(view.Columns()), typicalColumns))
	}
	kind := l.guess()
	return kind, l.err
}

func (l *learner) guess() Kind {
	flags := l.profile().share(column.isFlag)
	if flags == 1 && !l.profile().negative() {
		return Binary
	}
	// They may stand for an assay that was not run, and would distort every measure below.
	l.leaveOutBlanks()
	l.leaveOutWildRows()
	switch p := l.profile(); {
	case p.likeCounts():
		return Counts
	case l.likeComponents():
		return Embedding
	case flags > 0 && !p.isSparse():
		return Mixed
	}
	return Measurements
}

// likeCounts looks for what makes a row's total a matter of depth: many columns of one unit,
// without negative values, each with a long right tail and no ceiling.
func (p *profile) likeCounts() bool {
	const (
		// Grades on a scale end by highestGrade, and logarithms by highestLogarithm.
		highestGrade, highestLogarithm = 10, 30
		// Whole numbers need only slight skewness, and other values a strong one.
		slightSkew, strongSkew = 0.5, 2
	)
	low, high := p.extremes()
	atCeiling := p.share(func(c column) bool { return c.high == high })
	if low < 0 || len(p.varying()) <= narrow || atCeiling >= 0.2 || p.hasDominantColumn() {
		return false
	}
	if p.fractions == 0 {
		grades := p.share(func(c column) bool { return c.high <= highestGrade }) > 0.9 && p.zeros() < 0.7
		return p.skewness() > slightSkew && !grades || p.spreadFollowsMean()
	}
	// Counts that were estimated or normalised are not whole.
	return p.skewness() > strongSkew && (high > highestLogarithm || !p.isSparse()) || high > highestLogarithm && p.spreadFollowsMean()
}

// spreadFollowsMean says that the larger columns vary more, as counts do. Unlike skewness, it shows in a handful of samples.
func (p *profile) spreadFollowsMean() bool {
	const fewestColumns, closely = 50, 0.8
	var means, variances []float64
	for _, j := range p.varying() {
		mean, variance, _ := p.moments(j)
		means, variances = append(means, math.Log(mean)), append(variances, math.Log(variance))
	}
	// The variance of counts grows at least as fast as their mean.
	_, slope := stat.LinearRegression(means, variances, nil, false)
	return len(means) >= fewestColumns && slope >= 1 && stat.Correlation(means, variances, nil) > closely
}

// hasDominantColumn says that one of a few columns makes up most of the totals, as happens where the units differ.
func (p *profile) hasDominantColumn() bool {
	const few = 50
	var total, largest float64
	for j := range p.columns {
		mean, _, _ := p.moments(j)
		total, largest = total+mean, max(largest, mean)
	}
	return len(p.columns) < few && largest > total/2
}

// isSparse says that the view is wide and mostly zeros, and has nothing below 0.
func (p *profile) isSparse() bool {
	return len(p.columns) > narrow && p.zeros() > sparseZeros && !p.negative()
}

// likeComponents looks for the marks of principal components: columns that are centred, uncorrelated, and sorted by their variance.
func (l *learner) likeComponents() bool {
	const fewest, compared = 3, 20
	p := l.profile()
	if len(p.columns) < fewest || p.gaps > 0 || len(p.varying()) < len(p.columns) {
		return false
	}
	offCentre := p.median(func(j int) float64 {
		mean, variance, _ := p.moments(j)
		return math.Abs(mean) / math.Sqrt(variance)
	})
	variances, places, ranks := make([]float64, len(p.columns)), make([]float64, len(p.columns)), make([]float64, len(p.columns))
	for j := range variances {
		_, variances[j], _ = p.moments(j)
	}
	sorted := slices.Sorted(slices.Values(variances))
	for j, variance := range variances {
		rank, _ := slices.BinarySearch(sorted, variance)
		places[j], ranks[j] = float64(-j), float64(rank)
	}
	// A few columns are often in order by chance.
	order := stat.Correlation(places, ranks, nil)
	if offCentre > 0.2 || !(order > 0.6) || len(places) <= narrow && order < 0.99 {
		return false
	}
	// Many centred columns in such order are components, even if a choice of samples or a batch has correlated them since.
	if len(places) > narrow && order > 0.85 {
		return true
	}
	leading := make([][]float64, min(compared, len(p.columns)))
	l.eachRow(l.view.Values, func(row []float32) {
		for j := range leading {
			leading[j] = append(leading[j], float64(row[j]))
		}
	})
	var sum, pairs float64
	for j, a := range leading {
		for _, b := range leading[:j] {
			sum, pairs = sum+math.Abs(stat.Correlation(a, b, nil)), pairs+1
		}
	}
	return sum/pairs < 0.1
}
