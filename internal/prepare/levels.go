package prepare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/matrix"
)

// mostLevels is the most different values that a discrete column has.
const mostLevels = 16

// level describes a column with only a few different values.
type level struct {
	column int
	// step is how far a sample's value lies from the nearest other one, on average.
	step, deviation float64
}

// census counts how often each value of a column occurs, until it has met more than mostLevels.
type census struct {
	column, size int32
	values       [mostLevels + 1]float32
	counts       [mostLevels + 1]uint16
}

func (c *census) add(x float32) {
	at := slices.Index(c.values[:c.size], x)
	if at < 0 {
		at, c.values[c.size] = int(c.size), x
		c.size++
	}
	c.counts[at]++
}

func (c *census) level() level {
	values, counts := make([]float64, c.size), make([]float64, c.size)
	for i := range values {
		values[i], counts[i] = float64(c.values[i]), float64(c.counts[i])
	}
	stat.SortWeighted(values, counts)
	steps := slices.Repeat([]float64{math.Inf(1)}, len(values))
	for i := range values[1:] {
		steps[i], steps[i+1] = min(steps[i], values[i+1]-values[i]), values[i+1]-values[i]
	}
	return level{int(c.column), stat.Mean(steps, counts), stat.PopStdDev(values, counts)}
}

// findLevels returns the columns that are discrete.
func (l *learner) findLevels() (levels []level) {
	// With few samples, any column has few values.
	most := int32(min(mostLevels, len(l.rows)/3))
	open := make([]census, l.view.Columns())
	for j := range open {
		open[j].column = int32(j)
	}
	// Most columns show within one block that they are not discrete.
	for rows := range slices.Chunk(matrix.Sample(slices.Clone(l.rows), guessedRows, l.random), 2*mostLevels) {
		if len(open) == 0 || l.err != nil {
			break
		}
		l.eachPart(rows, len(open), func(_ int, row []float32, from, to int) {
			for at := from; at < to; at++ {
				if t := &open[at]; t.size <= most && !isGap(row[t.column]) {
					t.add(row[t.column])
				}
			}
		})
		open = slices.DeleteFunc(open, func(t census) bool { return t.size > most })
	}
	for i := range open {
		if open[i].size >= 2 {
			levels = append(levels, open[i].level())
		}
	}
	return levels
}

// scoreLevels raises the divisors of discrete columns, in place, until no step counts more than a flag's.
// Z-scores would make a rare value outweigh all else. It returns the levels as those divisors leave them.
func scoreLevels(levels []level, divisors []float32) (scored []level) {
	for _, v := range levels {
		divisors[v.column] = max(divisors[v.column], float32(flagSpread*v.step))
		divisor := float64(divisors[v.column])
		scored = append(scored, level{v.column, v.step / divisor, v.deviation / divisor})
	}
	return scored
}

// blurWidths returns how widely each level's values are to be spread, which is its step. But where nearly all
// samples have one value, that adds more variance than the column has. All such columns share what one would add.
func blurWidths(levels []level) []float64 {
	// Values that are spread evenly over this many deviations have that deviation.
	even := math.Sqrt(12)
	var lopsided float64
	for _, v := range levels {
		if v.step > even*v.deviation {
			lopsided++
		}
	}
	widths := make([]float64, len(levels))
	for i, v := range levels {
		widths[i] = min(v.step, max(even*v.deviation, v.step/math.Sqrt(max(lopsided, 1))))
	}
	return widths
}
