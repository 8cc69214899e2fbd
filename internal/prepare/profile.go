package prepare

import (
	"cmp"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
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
	// levels holds the mean of each row's observed cells, and fingerprints tells equal rows.
	levels       []float64
	fingerprints []uint64
	// tamed says that the columns count their wild cells as gaps.
	tamed bool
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
	p.levels, p.fingerprints = make([]float64, p.rows), make([]uint64, p.rows)
	if l.err != nil {
		return p
	}
	observed, fractions := make([]int, p.rows), make([]int, p.rows)
	l.err = linear.NewTeam(l.threads).Tally(l.ctx, l.view.WithGaps(), l.rows,
		func(i int, row *matrix.Entries) {
			var total float64
			total, observed[i], fractions[i] = tallyRow(row.Values)
			p.levels[i] = total / float64(max(len(p.columns)-len(row.Values)+observed[i], 1))
			p.fingerprints[i] = fingerprint(row, len(p.columns))
		},
		func(_ int, columns []int32, values []float32) {
			for place, x := range values {
				p.columns[columns[place]].add(x)
			}
		})
	for i, row := range l.rows {
		if p.entries, p.fractions = p.entries+observed[i], p.fractions+fractions[i]; observed[i] == 0 {
			p.blank = append(p.blank, row)
		}
	}
	for j := range p.columns {
		p.gaps += p.columns[j].gaps
	}
	l.profiled = p
	return p
}

func isFraction(x float32) bool {
	// From here on, a float32 holds only whole numbers.
	const whole = 1 << 23
	return x > -whole && x < whole && float32(int32(x)) != x
}

// tallyRow sums and counts the values that are not NA.
func tallyRow(values []float32) (total float64, observed, fractions int) {
	for _, x := range values {
		if isGap(x) {
			continue
		}
		if total, observed = total+float64(x), observed+1; isFraction(x) {
			fractions++
		}
	}
	return total, observed, fractions
}

// eachEntries visits the learner's rows of a source in their order, in memory that it reuses, for as long as visit returns true.
func (l *learner) eachEntries(source matrix.Source, visit func(row *matrix.Entries) bool) {
	var row matrix.Entries
	for _, i := range l.rows {
		if l.err = cmp.Or(l.err, l.ctx.Err()); l.err != nil {
			return
		}
		if row.Read(source, i); !visit(&row) {
			return
		}
	}
}

func (c *column) add(x float32) {
	if isGap(x) {
		c.gaps++
		return
	}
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
func (p *profile) varying() []int {
	columns := make([]int, 0, len(p.columns))
	for j := range p.columns {
		if p.varies(j) {
			columns = append(columns, j)
		}
	}
	return columns
}

// typicalColumns are enough to show what is typical of a view.
const typicalColumns = 30000

// median returns that of a measure of the varying columns, or 0 if there are none.
func (p *profile) median(measure func(j int) float64) float64 {
	return quantile(seq.Map(seq.Spaced(p.varying(), typicalColumns), measure), 0.5)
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
