package balance

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// kind says what a view's values are like. Model files hold its number.
type kind int

const (
	// measurements are z-scored.
	measurements kind = iota
	// histograms get unit rows, since z-scores would blow up their rare columns.
	histograms
	// terms get a square root and inverse document frequency, and then unit rows.
	terms
	// amounts get a square root, which evens out their long tails, and then z-scores.
	amounts
)

func (k kind) valid() bool { return k >= measurements && k <= amounts }

func (k kind) dense() bool { return k == measurements || k == amounts }

// The shares of zeros above which a non-negative view is of each sparse kind.
const (
	histogramZeros = 0.6
	termZeros      = 0.9
)

// maxScore bounds a z-score, so that a new row far outside the training data stays finite.
const maxScore = 1e6

// weighting centres a view, and weights its columns.
type weighting struct {
	kind kind
	// columns has two rows: each column's mean, and what it is divided by.
	columns matrix.Dense
}

func (w weighting) means() []float32    { return w.columns.Row(0) }
func (w weighting) divisors() []float32 { return w.columns.Row(1) }

func (o Options) learnWeighting(ctx context.Context, values matrix.Source, rows []int) (weighting, error) {
	raw, err := summarise(ctx, values, rows)
	if err != nil {
		return weighting{}, err
	}
	w := weighting{kind: raw.kind(), columns: matrix.New(2, len(raw.means))}
	if o.Roots && w.kind == measurements && !raw.negative {
		w.kind = amounts
	}
	for j := range w.divisors() {
		w.divisors()[j] = 1
		if w.kind == terms {
			w.divisors()[j] = float32(1 / (1 + math.Log((1+raw.rows)/(1+raw.nonZeros[j]))))
		}
	}
	toCentre := raw
	if w.kind == amounts {
		toCentre, err = summarise(ctx, rooted{values}, rows)
	} else if !w.kind.dense() {
		// The means are still zeros, so these rows are weighted and not yet centred.
		toCentre, err = summarise(ctx, w.apply(values), rows)
	}
	if err != nil {
		return weighting{}, err
	}
	if w.kind.dense() {
		toCentre.deviations(w.divisors())
	}
	for j, mean := range toCentre.means {
		w.means()[j] = float32(mean)
	}
	return w, nil
}

// apply returns values weighted as they are read, so that a sparse view stays sparse.
func (w weighting) apply(values matrix.Source) matrix.Source {
	if w.kind == terms || w.kind == amounts {
		values = rooted{values}
	}
	return weighted{values, w}
}

// rooted takes square roots, mirrored for the negative values that new rows may have.
type rooted struct{ matrix.Source }

func (r rooted) CopyRow(dst []float32, i int) {
	r.Source.CopyRow(dst, i)
	for j, x := range dst {
		if x != 0 {
			dst[j] = float32(math.Copysign(math.Sqrt(math.Abs(float64(x))), float64(x)))
		}
	}
}

type weighted struct {
	matrix.Source
	weighting
}

func (w weighted) CopyRow(dst []float32, i int) {
	w.Source.CopyRow(dst, i)
	means, divisors := w.means(), w.divisors()
	if w.kind.dense() {
		for j, x := range dst {
			score := (float64(x) - float64(means[j])) / float64(divisors[j])
			if math.Abs(score) > maxScore {
				score = math.Copysign(maxScore, score)
			}
			dst[j] = float32(score)
		}
		return
	}
	if w.kind == terms {
		for j, divisor := range divisors {
			dst[j] /= divisor
		}
	}
	linear.Normalise(dst)
	linear.AddScaled(dst, -1, means)
}

// summary describes the columns of some rows.
type summary struct {
	rows     float64
	negative bool
	// squares sums the squared distances from the mean.
	means, squares, nonZeros []float64
}

// summarise uses Welford's update, which leaves a constant column's squares at exactly 0.
func summarise(ctx context.Context, values matrix.Source, rows []int) (summary, error) {
	_, cols := values.Dims()
	s := summary{means: make([]float64, cols), squares: make([]float64, cols), nonZeros: make([]float64, cols)}
	err := eachBlock(ctx, values, rows, func(block matrix.Dense) {
		for i := range block.Rows {
			s.rows++
			share := 1 / s.rows
			for j, x := range block.Row(i) {
				step := float64(x) - s.means[j]
				s.means[j] += step * share
				s.squares[j] += step * (float64(x) - s.means[j])
				if x != 0 {
					s.nonZeros[j]++
					s.negative = s.negative || x < 0
				}
			}
		}
	})
	return s, err
}

func (s summary) kind() kind {
	var nonZeros float64
	for _, count := range s.nonZeros {
		nonZeros += count
	}
	switch zeros := 1 - nonZeros/(s.rows*float64(len(s.nonZeros))); {
	case s.negative || zeros <= histogramZeros:
		return measurements
	case zeros <= termZeros:
		return histograms
	default:
		return terms
	}
}

// deviations writes the standard deviation of each column that varies.
func (s summary) deviations(dst []float32) {
	for j, squares := range s.squares {
		if deviation := float32(math.Sqrt(squares / s.rows)); deviation > 0 {
			dst[j] = deviation
		}
	}
}
