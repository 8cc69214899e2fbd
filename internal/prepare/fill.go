package prepare

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// A column's mean in place of each NA cell would make the samples that lack the same cells alike.
// So a filling predicts them from the sample's other cells, through a few components, as in
// Tipping and Bishop, "Probabilistic Principal Component Analysis".
//
// It stores a row for each column: its mean, the deviation of its noise, and then its loadings in units of that deviation.
const (
	meanField = iota
	deviationField
	loadingsField
)

const (
	mostFillingComponents = 16
	fillingRounds         = 5
)

func logged(source matrix.Source) matrix.Source {
	return changed{Source: source, operation: operations[Log]}
}

// learnFilling adds the named step. Each round takes the components of the rows as the last round filled them.
func (l *learner) learnFilling(name string, gapped matrix.Source) {
	observed := l.denseSample(gapped)
	scores := standardiseObserved(observed)
	filled, count := matrix.New(observed.Dims()), mostFillingComponents
	for i, x := range observed.Data {
		if !isGap(x) {
			filled.Data[i] = x
		}
	}
	multiplier, team := linear.NewMultiplier(l.threads), linear.NewTeam(l.threads)
	defer multiplier.Close()
	var stored matrix.Dense
	for round := range fillingRounds {
		variances, axes, err := multiplier.Leading(multiplier.Covariance(l.ctx, filled), count, filled.Cols, l.random)
		if l.err = cmp.Or(l.err, err); l.err != nil {
			return
		}
		if round == 0 {
			spreads := seq.Map(linear.ColumnSquares(filled), func(squares float32) float64 { return float64(squares) / float64(filled.Rows) })
			count = max(components{variances: variances, spreads: spreads, rows: filled.Rows}.noise().real, 1)
		}
		axes = axes.Slice(0, count)
		stored = loadings(axes, variances, residual(observed, multiplier.AB(multiplier.ABt(filled, axes), axes)))
		l.err = team.Each(l.ctx, filled.Rows, func(_ *linear.Multiplier, i int) { fill(stored, filled.Row(i), observed.Row(i)) })
	}
	for j := range stored.Rows {
		stored.Row(j)[meanField] = scores.Row(0)[j]
		stored.Row(j)[deviationField] *= scores.Row(1)[j]
	}
	l.add(name, stored)
}

// standardiseObserved turns the observed cells into z-scores, in place, and returns what shift needs for that.
func standardiseObserved(m matrix.Dense) matrix.Dense {
	p := &profile{rows: m.Rows, columns: make([]column, m.Cols)}
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			if x != 0 {
				p.columns[j].add(x)
			}
		}
	}
	scores := shifting(m.Cols, func(j int) (float64, float64) {
		mean, variance, _ := p.moments(j)
		return mean, math.Sqrt(variance)
	})
	for i := range m.Rows {
		shift(scores, m.Row(i))
	}
	return scores
}

// residual returns the root mean square of what a model leaves of the observed z-scores.
func residual(observed, modelled matrix.Dense) float64 {
	// Where the components explain nearly all, the solution in fill still needs some noise.
	const least = 0.03
	var squares, cells float64
	for i, x := range observed.Data {
		if !isGap(x) {
			squares, cells = squares+float64((x-modelled.Data[i])*(x-modelled.Data[i])), cells+1
		}
	}
	return max(math.Sqrt(squares/max(cells, 1)), least)
}

func loadings(axes matrix.Dense, variances []float64, deviation float64) matrix.Dense {
	stored := matrix.New(axes.Cols, loadingsField+axes.Rows)
	for j := range stored.Rows {
		stored.Row(j)[deviationField] = float32(deviation)
		for a := range axes.Rows {
			stored.Row(j)[loadingsField+a] = axes.Row(a)[j] * float32(math.Sqrt(max(variances[a], 0))/deviation)
		}
	}
	return stored
}

func filledWidth(stored matrix.Dense, columns int) int {
	if stored.Rows != columns || stored.Cols <= loadingsField {
		return 0
	}
	for j := range columns {
		if !(stored.Row(j)[deviationField] > 0) {
			return 0
		}
	}
	return columns
}

// fill gives each NA cell its expected value, given the others.
func fill(stored matrix.Dense, dst, src []float32) {
	if copy(dst, src); !slices.ContainsFunc(src, isGap) {
		return
	}
	lists := fillLists.Get().(*[2]matrix.Entries)
	defer fillLists.Put(lists)
	observed, gaps := &lists[0], &lists[1]
	observed.Clear()
	gaps.Clear()
	for j, x := range src {
		if column := stored.Data[j*stored.Cols:]; isGap(x) {
			gaps.Columns, gaps.Values = append(gaps.Columns, int32(j)), append(gaps.Values, 0)
		} else {
			observed.Columns, observed.Values = append(observed.Columns, int32(j)), append(observed.Values, (x-column[meanField])/column[deviationField])
		}
	}
	count, evidence := stored.Cols-loadingsField, make([]float32, stored.Cols)
	linear.AddRows(evidence, observed, stored)
	// The loadings of all the columns are orthogonal. So where most are observed, it is quicker to take the others out of that diagonal.
	gram, summed, sign := matrix.New(count, count), observed, float32(1)
	if len(gaps.Columns) < len(observed.Columns) {
		summed, sign = gaps, -1
		for a, squares := range linear.ColumnSquares(stored)[loadingsField:] {
			gram.Row(a)[a] = squares
		}
	}
	sums := make([]float32, stored.Cols)
	for a := range count {
		for place, j := range summed.Columns {
			summed.Values[place] = sign * stored.Data[int(j)*stored.Cols+loadingsField+a]
		}
		clear(sums)
		linear.AddRows(sums, summed, stored)
		linear.Add(gram.Row(a), sums[loadingsField:])
	}
	scores, err := linear.Solve(gram, 1, matrix.Dense{Rows: count, Cols: 1, Data: evidence[loadingsField:]})
	if err != nil {
		// Only values that overflow get here, and they predict nothing.
		scores = matrix.New(count, 1)
	}
	for _, j := range gaps.Columns {
		column := stored.Row(int(j))
		dst[j] = column[meanField] + column[deviationField]*float32(linear.Dot(column[loadingsField:], scores.Data))
	}
}

// fillLists holds the memory that fill reuses.
var fillLists = sync.Pool{New: func() any { return new([2]matrix.Entries) }}

// fillCounts is fill on the scale of logarithms, where depth is one more component.
func fillCounts(stored matrix.Dense, dst, src []float32) {
	if copy(dst, src); !slices.ContainsFunc(src, isGap) {
		return
	}
	logs := slices.Clone(src)
	logarithms(matrix.Dense{}, logs)
	fill(stored, dst, logs)
	for j, x := range src {
		if isGap(x) {
			x = float32(min(max(math.Expm1(float64(dst[j])), 0), math.MaxFloat32))
		}
		dst[j] = x
	}
}
