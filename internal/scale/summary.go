package scale

import (
	"math"

	"github.com/facetclust/facet/internal/matrix"
)

// summary describes the values of one column.
type summary struct {
	count, low, high, mean float64
	// squares sums the squared distances from the mean.
	squares float64
}

// add is Welford's update, which leaves a constant column's squares at exactly 0.
func (c *summary) add(x float64) {
	if c.count == 0 || x < c.low {
		c.low = x
	}
	if c.count == 0 || x > c.high {
		c.high = x
	}
	c.count++
	step := x - c.mean
	c.mean += step / c.count
	c.squares += step * (x - c.mean)
}

func (c *summary) deviation() float64 { return math.Sqrt(c.squares / max(c.count, 1)) }

// summarise describes each column over the present rows.
func summarise(values matrix.Source, present []bool) []summary {
	rows, cols := values.Dims()
	columns, row := make([]summary, cols), make([]float32, cols)
	for i := range rows {
		if present != nil && !present[i] {
			continue
		}
		values.CopyRow(row, i)
		for j, x := range row {
			columns[j].add(float64(x))
		}
	}
	return columns
}
