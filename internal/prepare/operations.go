package prepare

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// The names of the steps, beside the scalings. They are part of the model file's format.
const (
	OneHot      = "one-hot"
	Sqrt        = "sqrt"
	Standardise = "standardise"
	IDF         = "idf"
	UnitRows    = "unit rows"
	Centre      = "centre"
	PCA         = "pca"
	WhitenedPCA = "whitened pca"
)

// operation says how a step is applied. Besides width, it has at most one field set.
type operation struct {
	// width returns the columns of the result, or 0 if what is stored does not fit the input's.
	width func(stored matrix.Dense, columns int) int
	// change works in place. It must leave NaN as it is, and keep it from the other cells.
	change func(stored matrix.Dense, row []float32)
	// encode reads a row with NaN for NA cells, and writes one without any, of any width.
	encode func(stored matrix.Dense, dst, src []float32)
	// projects says that a row becomes its products with the stored rows.
	projects bool
}

// operations is the one table of steps.
var operations = map[string]operation{
	None:        {width: sameWidth},
	ZScore:      {width: withDivisors(2), change: shift},
	MinMax:      {width: withDivisors(2), change: shift},
	MinMaxView:  {width: withDivisors(2), change: shift},
	L2:          {width: sameWidth, change: toUnitLength},
	Log:         {width: sameWidth, change: logarithms},
	OneHot:      {width: oneHotWidth, encode: oneHot},
	Sqrt:        {width: sameWidth, change: roots},
	Standardise: {width: withDivisors(2), change: standardise},
	IDF:         {width: withDivisors(1), change: divide},
	UnitRows:    {width: sameWidth, change: toUnitLength},
	Centre:      {width: withRows(1), change: subtract},
	PCA:         {width: projectedWidth, projects: true},
	WhitenedPCA: {width: projectedWidth, projects: true},
}

func sameWidth(_ matrix.Dense, columns int) int { return columns }

// withRows is the width of a step that stores so many numbers for each column.
func withRows(rows int) func(matrix.Dense, int) int {
	return func(stored matrix.Dense, columns int) int {
		if stored.Rows != rows || stored.Cols != columns {
			return 0
		}
		return columns
	}
}

// withDivisors is withRows for a step whose last row is divided by.
func withDivisors(rows int) func(matrix.Dense, int) int {
	return func(stored matrix.Dense, columns int) int {
		if withRows(rows)(stored, columns) == 0 || !(slices.Min(stored.Row(rows-1)) > 0) {
			return 0
		}
		return columns
	}
}

func projectedWidth(axes matrix.Dense, columns int) int {
	if axes.Cols != columns {
		return 0
	}
	return axes.Rows
}

// shift subtracts the first stored row and divides by the second, in float64, where no finite float32 can overflow.
func shift(stored matrix.Dense, row []float32) {
	offsets, divisors := stored.Row(0), stored.Row(1)
	for j, x := range row {
		row[j] = float32((float64(x) - float64(offsets[j])) / float64(divisors[j]))
	}
}

// standardise is shift with a bound, so that a new row far outside the training data stays finite.
func standardise(stored matrix.Dense, row []float32) {
	const maxScore = 1e6
	shift(stored, row)
	for j, score := range row {
		if score > maxScore {
			row[j] = maxScore
		} else if score < -maxScore {
			row[j] = -maxScore
		}
	}
}

func divide(divisors matrix.Dense, row []float32) {
	for j, divisor := range divisors.Data {
		row[j] /= divisor
	}
}

func subtract(means matrix.Dense, row []float32) { linear.AddScaled(row, -1, means.Data) }

// toUnitLength leaves a row of zeros as it is.
func toUnitLength(_ matrix.Dense, row []float32) {
	var squares float64
	for _, x := range row {
		if !isGap(x) {
			squares += float64(x) * float64(x)
		}
	}
	if squares > 0 {
		linear.Scale(row, 1/math.Sqrt(squares))
	}
}

// logarithms takes log(1 + x), mirrored for negative x.
func logarithms(_ matrix.Dense, row []float32) {
	for j, x := range row {
		row[j] = float32(math.Copysign(math.Log1p(math.Abs(float64(x))), float64(x)))
	}
}

// roots takes square roots, mirrored for the negative values that new rows may have.
func roots(_ matrix.Dense, row []float32) {
	for j, x := range row {
		if x != 0 {
			row[j] = float32(math.Copysign(math.Sqrt(math.Abs(float64(x))), float64(x)))
		}
	}
}

func isGap(x float32) bool { return math.IsNaN(float64(x)) }

// changed is a source after an operation's change.
type changed struct {
	matrix.Source
	stored matrix.Dense
	change func(stored matrix.Dense, row []float32)
}

func (c changed) CopyRow(dst []float32, i int) {
	c.Source.CopyRow(dst, i)
	c.change(c.stored, dst)
}

// encoded is a source after an operation's encode.
type encoded struct {
	source matrix.Source
	width  int
	stored matrix.Dense
	encode func(stored matrix.Dense, dst, src []float32)
}

func (e encoded) Dims() (rows, cols int) {
	rows, _ = e.source.Dims()
	return rows, e.width
}

func (e encoded) CopyRow(dst []float32, i int) {
	_, cols := e.source.Dims()
	src := make([]float32, cols)
	e.source.CopyRow(src, i)
	e.encode(e.stored, dst, src)
}
