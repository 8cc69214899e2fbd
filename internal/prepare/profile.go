package prepare

import (
	"cmp"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// profile describes the observed cells of some rows. Unlike a summary, it takes
// time in proportion to the entries of a sparse view.
type profile struct {
	rows    int
	columns []column
	// blank lists the rows that hold nothing but zeros and NA.
	blank         []int
	entries, gaps int
	// fractions counts the entries that are not whole numbers.
	fractions int
}

// column describes the entries of one. Its sums are of the differences from its first entry, so that they do not cancel.
type column struct {
	entries, gaps       int
	first, low, high    float32
	sum, squares, cubes float64
}

func (l *learner) profile() *profile {
	if l.profiled != nil {
		return l.profiled
	}
	p := &profile{rows: len(l.rows), columns: make([]column, l.view.Columns())}
	l.eachEntries(l.view.WithGaps(), func(i int, row *matrix.Entries) {
		before := p.entries
		for place, x := range row.Values {
			c := &p.columns[row.Columns[place]]
			if isGap(x) {
				c.gaps++
				p.gaps++
				continue
			}
			c.add(x)
			if p.entries++; x != float32(math.Trunc(float64(x))) {
				p.fractions++
			}
		}
		if p.entries == before {
			p.blank = append(p.blank, i)
		}
	})
	l.profiled = p
	return p
}

// eachEntries visits the learner's rows of a source, in memory that it reuses.
func (l *learner) eachEntries(source matrix.Source, visit func(i int, row *matrix.Entries)) {
	if l.err != nil {
		return
	}
	err := linear.NewTeam(l.threads).EachEntries(l.ctx, source, l.rows, func(i int, row *matrix.Entries) {
		if l.err == nil {
			visit(i, row)
		}
	})
	l.err = cmp.Or(l.err, err)
}

func (c *column) add(x float32) {
	if c.entries++; c.entries == 1 {
		c.first, c.low, c.high = x, x, x
	}
	if x < c.low {
		c.low = x
	} else if x > c.high {
		c.high = x
	}
	d := float64(x) - float64(c.first)
	c.sum, c.squares, c.cubes = c.sum+d, c.squares+d*d, c.cubes+d*d*d
}

// moments are those of column j's observed cells, zeros too.
func (p *profile) moments(j int) (mean, variance, skewness float64) {
	c := p.columns[j]
	n, zero := float64(max(p.rows-c.gaps, 1)), -float64(c.first)
	zeros := float64(p.rows - c.gaps - c.entries)
	mean = (c.sum + zeros*zero) / n
	if !p.varies(j) {
		return mean - zero, 0, 0
	}
	variance = max((c.squares+zeros*zero*zero)/n-mean*mean, math.SmallestNonzeroFloat32)
	third := (c.cubes+zeros*zero*zero*zero)/n - 3*mean*variance - mean*mean*mean
	return mean - zero, variance, third / math.Pow(variance, 1.5)
}

func (p *profile) varies(j int) bool {
	c := p.columns[j]
	return c.low < c.high || c.entries > 0 && c.entries+c.gaps < p.rows
}

// varying lists the columns that are not constant.
func (p *profile) varying() (columns []int) {
	for j := range p.columns {
		if p.varies(j) {
			columns = append(columns, j)
		}
	}
	return columns
}

// median returns that of a measure of the varying columns, or 0 if there are none.
func (p *profile) median(measure func(j int) float64) float64 {
	var values []float64
	for _, j := range p.varying() {
		values = append(values, measure(j))
	}
	return quantile(values, 0.5)
}

// quantile sorts values, and returns the one at a share of the way through them, or 0 if there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)))]
}

func (p *profile) skewness() float64 {
	return p.median(func(j int) float64 {
		_, _, skewness := p.moments(j)
		return skewness
	})
}

// share returns that of the varying columns of which something is true.
func (p *profile) share(holds func(c column) bool) float64 {
	varying, count := p.varying(), 0
	for _, j := range varying {
		if holds(p.columns[j]) {
			count++
		}
	}
	return float64(count) / float64(max(len(varying), 1))
}

// zeros returns the share of the observed cells that are 0.
func (p *profile) zeros() float64 {
	return 1 - float64(p.entries)/float64(max(p.rows*len(p.columns)-p.gaps, 1))
}

// extremes returns the lowest and the highest of the entries and 0.
func (p *profile) extremes() (low, high float32) {
	for _, c := range p.columns {
		low, high = min(low, c.low), max(high, c.high)
	}
	return low, high
}

func (p *profile) negative() bool {
	low, _ := p.extremes()
	return low < 0
}

func (c column) isFlag() bool { return c.low == 1 && c.high == 1 }
