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
	// Only models that were stored in format 1 have this step.
	WhitenedPCA = "whitened pca"

	Select        = "varying columns"
	ZerosAbsent   = "zero rows absent"
	Undetected    = "undetected zeros"
	ClippedScores = "clipped scores"
	EqualTotals   = "equal totals"
	Temper        = "temper"
	Fill          = "fill"
	FillCounts    = "fill counts"
	DenoisedPCA   = "denoised pca"
	SparsePCA     = "denoised sparse pca"
	FailedAbsent  = "failures absent"
)

// operation says how a step is applied. It has at most one of change, encode, wrap and project.
type operation struct {
	// width returns the columns of the result, or 0 if what is stored does not fit the input's.
	width func(stored matrix.Dense, columns int) int
	// change works in place. It must leave NaN as it is, and keep it from the other cells.
	change func(stored matrix.Dense, row []float32)
	// changeEntries, if set, does what change does to a row's entries. So the step keeps a sparse view sparse.
	changeEntries func(stored matrix.Dense, row *matrix.Entries)
	// encode reads a row with NaN for NA cells, and writes one without any, of any width.
	encode func(stored matrix.Dense, dst, src []float32)
	// wrap returns the source rearranged, with its NA cells.
	wrap func(source matrix.Source, stored matrix.Dense) matrix.Source
	// project returns a block of rows multiplied by what is stored, in memory that the multiplier may reuse.
	project func(m *linear.Multiplier, source matrix.Source, rows []int, stored matrix.Dense) matrix.Dense
}

// operations is the one table of steps.
var operations = map[string]operation{
	None:        {width: sameWidth},
	ZScore:      {width: withDivisors(2), change: shift},
	MinMax:      {width: withDivisors(2), change: shift},
	MinMaxView:  {width: withDivisors(2), change: shift},
	L2:          keepingZeros(sameWidth, toUnitLength),
	Log:         keepingZeros(sameWidth, logarithms),
	OneHot:      {width: oneHotWidth, encode: oneHot},
	Sqrt:        keepingZeros(sameWidth, roots),
	Standardise: {width: withDivisors(2), change: bounded(finiteScore)},
	IDF:         {width: withDivisors(1), change: divide, changeEntries: divideEntries},
	UnitRows:    keepingZeros(sameWidth, toUnitLength),
	Centre:      {width: withRows(1), change: subtract},
	PCA:         {width: projectedWidth, project: ontoAxes},
	WhitenedPCA: {width: projectedWidth, project: ontoAxes},

	Select:        {width: selectedWidth, wrap: selectColumns},
	ZerosAbsent:   {width: sameWidth},
	Undetected:    {width: withRows(1), change: toFloors},
	ClippedScores: {width: withDivisors(2), change: bounded(clippedScore)},
	EqualTotals:   keepingZeros(withTotal, toTotal),
	Temper:        {width: withDivisors(1), change: divide, changeEntries: divideEntries},
	Fill:          {width: filledWidth, encode: fill},
	FillCounts:    {width: filledWidth, encode: fillCounts},
	DenoisedPCA:   {width: affineWidth, project: affine},
	SparsePCA:     {width: affineWidth, project: affineOfEntries},
	FailedAbsent:  {width: failedWidth, change: clearFailed},
}

// keepingZeros is an operation whose change leaves zeros alone, and treats all columns alike.
func keepingZeros(width func(matrix.Dense, int) int, change func(matrix.Dense, []float32)) operation {
	return operation{width: width, change: change, changeEntries: func(stored matrix.Dense, row *matrix.Entries) { change(stored, row.Values) }}
}

func withTotal(stored matrix.Dense, columns int) int {
	if len(stored.Data) != 1 || !(stored.Data[0] > 0) {
		return 0
	}
	return columns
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

// shift subtracts the first stored row and divides by the second, in float64, where no finite float32 can overflow.
func shift(stored matrix.Dense, row []float32) {
	offsets, divisors := stored.Row(0), stored.Row(1)
	for j, x := range row {
		row[j] = float32((float64(x) - float64(offsets[j])) / float64(divisors[j]))
	}
}

const (
	// finiteScore keeps a new row finite that is far outside the training data.
	finiteScore = 1e6
	// clippedScore keeps one wild cell from deciding a sample's place. A flag that 1% of the samples have stays within it.
	clippedScore = 10
)

// bounded returns shift with a bound on its results.
func bounded(bound float32) func(matrix.Dense, []float32) {
	return func(stored matrix.Dense, row []float32) {
		// A score that overflows float32 is past any bound.
		linear.Shift(row, stored.Row(0), stored.Row(1))
		for j, score := range row {
			if score > bound {
				row[j] = bound
			} else if score < -bound {
				row[j] = -bound
			}
		}
	}
}

func divideEntries(divisors matrix.Dense, row *matrix.Entries) {
	values := row.Values[:len(row.Columns)]
	for place, j := range row.Columns {
		values[place] /= divisors.Data[j]
	}
}

// toTotal leaves a row of zeros as it is.
func toTotal(stored matrix.Dense, row []float32) {
	if total := totalOf(row); total > 0 {
		linear.Scale(row, float64(stored.Data[0])/total)
	}
}

func totalOf(row []float32) (total float64) {
	for _, x := range row {
		if !isGap(x) {
			total += math.Abs(float64(x))
		}
	}
	return total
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
	// A row of counts has few different values, and a logarithm is slow.
	const hashBits, golden = 6, 0x9e3779b1
	var known [1 << hashBits]struct{ x, logarithm float32 }
	for j, x := range row {
		slot := &known[math.Float32bits(x)*golden>>(32-hashBits)]
		if slot.x != x {
			slot.x, slot.logarithm = x, float32(math.Copysign(math.Log1p(math.Abs(float64(x))), float64(x)))
		}
		row[j] = slot.logarithm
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
