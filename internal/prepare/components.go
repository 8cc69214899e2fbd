package prepare

import (
	"cmp"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// components are the principal components of a learner's rows.
type components struct {
	axes      matrix.Dense
	variances []float64
	// means and spreads hold each column's mean and variance.
	means   []float32
	spreads []float64
	rows    int
	sparse  bool
}

func (l *learner) components(count int) (c components, err error) {
	multiplier := linear.NewMultiplier(l.threads)
	defer multiplier.Close()
	if l.sparse {
		c, err = l.sparseComponents(multiplier, count)
	} else {
		c, err = l.denseComponents(multiplier, count)
	}
	if err != nil {
		return components{}, err
	}
	// Centred rows span one dimension fewer than their number, and a component below rounding is none.
	const rounding = 1e-6
	count = min(len(c.variances), max(c.rows-1, 1))
	for count > 1 && c.variances[count-1] <= rounding*c.variances[0] {
		count--
	}
	c.variances, c.axes = c.variances[:count], c.axes.Slice(0, count)
	return c, l.err
}

// denseSample copies the learner's rows of a source, or fewer if it is very wide.
func (l *learner) denseSample(source matrix.Source) matrix.Dense {
	const mostValues = 1 << 27
	_, cols := source.Dims()
	sample, err := linear.NewTeam(l.threads).Take(l.ctx, source, matrix.Sample(slices.Clone(l.rows), max(mostValues/cols, guessedRows), l.random))
	l.err = cmp.Or(l.err, err)
	return sample
}

func (l *learner) denseComponents(multiplier *linear.Multiplier, count int) (c components, err error) {
	team, centred := linear.NewTeam(l.threads), l.denseSample(l.view.Values)
	c.rows = centred.Rows
	if c.means, c.spreads, err = team.Centre(l.ctx, centred); err == nil {
		c.variances, c.axes, err = multiplier.Principal(l.ctx, team, centred, count, l.random)
	}
	return c, err
}

func (l *learner) sparseComponents(multiplier *linear.Multiplier, count int) (c components, err error) {
	team := linear.NewTeam(l.threads)
	rows, err := team.Compress(l.ctx, l.view.Values, l.rows, l.entries)
	if err != nil {
		return components{}, err
	}
	columns, err := team.Transpose(l.ctx, rows)
	if err != nil {
		return components{}, err
	}
	c = components{means: make([]float32, rows.Cols), spreads: make([]float64, rows.Cols), rows: rows.Rows, sparse: true}
	const taskColumns = 1024
	p := profile{rows: rows.Rows, columns: make([]column, rows.Cols)}
	err = team.EachBlock(l.ctx, rows.Cols, taskColumns, func(_ *linear.Multiplier, from, to int) {
		for j := from; j < to; j++ {
			for _, x := range columns.Values[columns.Starts[j]:columns.Starts[j+1]] {
				p.columns[j].add(x)
			}
			mean, variance, _ := p.moments(j)
			c.means[j], c.spreads[j] = float32(mean), variance
		}
	})
	if err != nil {
		return components{}, err
	}
	c.variances, c.axes, err = multiplier.SparseAxes(l.ctx, team, rows, columns, count, l.random)
	return c, err
}

// noise models the columns as a few real components on top of independent noise, after Johnstone, "On the
// Distribution of the Largest Eigenvalue in Principal Components Analysis".
type noise struct {
	// unit is the variance of a typical column, and variance is the part of it that is noise.
	unit, variance float64
	// aspect is the number of typical columns that would be worth as much, over the number of rows.
	aspect float64
	// real counts the components above the noise. Beyond most, too few would be left to measure it by.
	real, most int
}

func (c components) noise() noise {
	var total, squares float64
	for _, spread := range c.spreads {
		total, squares = total+spread, squares+spread*spread
	}
	if total == 0 {
		return noise{}
	}
	columns, rows := total*total/squares, float64(c.rows)
	n := noise{unit: total / columns, aspect: columns / rows, most: min(len(c.variances), int(min(columns, rows)/2))}
	// Each real component that is found lowers the estimate of the noise, which may uncover more.
	for rest := total; ; {
		n.variance = max(rest, total*1e-9) / ((columns - float64(n.real)) * (1 - float64(n.real)/rows))
		found := n.real
		for ; found < n.most && c.variances[found] > n.variance*n.edge(); found++ {
			rest -= c.variances[found]
		}
		if found == n.real {
			return n
		}
		n.real = found
	}
}

// edge is how many times its variance noise alone puts in the first component.
func (n noise) edge() float64 { return math.Pow(1+math.Sqrt(n.aspect), 2) }

// heldOut returns the variance that new samples would have along a component, after
// Paul, "Asymptotics of Sample Eigenstructure for a Large Dimensional Spiked Covariance Model".
func (n noise) heldOut(variance float64) float64 {
	return min(n.seenAgain(n.signal(variance)), variance)
}

// signal returns what a component of some variance has above the noise, in units of that. It is 0 up to the edge.
func (n noise) signal(variance float64) float64 {
	if variance <= n.variance*n.edge() {
		return 0
	}
	excess := variance/n.variance - 1 - n.aspect
	return (excess + math.Sqrt(max(excess*excess-4*n.aspect, 0))) / 2
}

// seenAgain returns the variance of new samples along the component that is found for a signal.
func (n noise) seenAgain(signal float64) float64 {
	if signal*signal <= n.aspect {
		return n.variance
	}
	alignment := (1 - n.aspect/(signal*signal)) / (1 + n.aspect/signal)
	return n.variance * (1 + signal*alignment)
}

// halved returns the share of a component's heldOut that half of so many rows would find. Their centring costs one.
func (n noise) halved(variance float64, rows int) float64 {
	centred, half := n, n
	centred.aspect *= float64(rows) / float64(max(rows-1, 1))
	half.aspect = 2 * centred.aspect
	return min(half.seenAgain(centred.signal(variance))/n.heldOut(variance), 1)
}

// denoise brings the axes to the scale of a typical column, and shrinks each by the share of its variance that new samples would lack.
func (c components) denoise(r *Reduced, keepGeometry bool) {
	// The first component of noise often passes the edge by a little.
	const margin = 1.15
	n := c.noise()
	r.AboveNoise = n.unit > 0 && c.variances[0] > margin*n.unit*n.edge()
	r.Variances, r.Shrinks = make([]float64, len(c.variances)), slices.Repeat([]float64{1}, len(c.variances))
	r.Halved = slices.Clone(r.Shrinks)
	if n.real < n.most && !r.Narrow && !keepGeometry {
		r.Floor = n.variance / n.unit
	}
	for i, variance := range c.variances {
		if n.unit == 0 || variance <= 0 {
			clear(c.axes.Row(i))
			continue
		}
		if r.Variances[i] = variance / n.unit; !keepGeometry {
			r.Shrinks[i], r.Halved[i] = n.heldOut(variance)/variance, n.halved(variance, c.rows)
		}
		linear.Scale(c.axes.Row(i), r.Shrinks[i]/math.Sqrt(n.unit))
		// A few columns are too few to tell their noise from the rest.
		if r.Narrow {
			r.Strength += r.Variances[i]
		} else {
			r.Strength += (n.heldOut(variance) - min(n.variance, variance)) / n.unit
		}
	}
	// One column among many may hold clusters, and yet not stand out by its variance.
	if n.unit > 0 {
		r.Strength = max(r.Strength, 1)
	}
}

// ofSteps returns what Reduced.Steps holds.
func (c components) ofSteps(levels []level) matrix.Dense {
	steps := matrix.New(len(levels), c.axes.Rows)
	for i, width := range blurWidths(levels) {
		for a := range c.axes.Rows {
			steps.Row(i)[a] = float32(width) * c.axes.Row(a)[levels[i].column]
		}
	}
	return steps
}

// projection returns the step onto some components. It stores a row for each column, and then one to add for the centring.
func (l *learner) projection(c components) Step {
	stored := matrix.New(c.axes.Cols+1, c.axes.Rows)
	l.err = cmp.Or(l.err, linear.NewTeam(l.threads).TransposeInto(l.ctx, stored, c.axes))
	for a := range c.axes.Rows {
		stored.Row(c.axes.Cols)[a] = float32(-linear.Dot(c.axes.Row(a), c.means))
	}
	if c.sparse {
		return Step{SparsePCA, stored}
	}
	return Step{DenoisedPCA, stored}
}
