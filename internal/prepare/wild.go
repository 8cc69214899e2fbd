package prepare

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/partition"
)

// The longest of natural tails seldom leaves a gap of farInOne ranges in a column. A sample needs less to be
// wild in most columns at once, as one in a smaller unit is, which lies no further off than zero.
const farInOne, farInMost = 6, 1.5

// tame takes the wild cells out of the columns' profiles, so that they set no scale. A column's cells are wild if they are
// few, and lie several times further from its others than those reach. It returns the rows in which most cells are.
func (l *learner) tame() (wild []int) {
	// Each round can uncover wild cells that wilder ones hid.
	const rounds = 3
	p := l.profile()
	if l.keep.Wild || p.tamed || p.isSparse() {
		return nil
	}
	p.tamed = true
	suspects, rowsOf := p.varying(), map[int][]int{}
	for range rounds {
		fences := p.fences(suspects)
		if len(fences) == 0 {
			break
		}
		for rows := range slices.Chunk(l.rows, l.rowsAtOnce()) {
			l.eachPart(rows, len(fences), func(i int, row []float32, from, to int) {
				for f := from; f < to; f++ {
					fences[f].add(rows[i], row[fences[f].column])
				}
			})
		}
		suspects = nil
		for _, f := range fences {
			if f.liesOut(farInOne) {
				p.columns[f.column], suspects = f.inside, append(suspects, f.column)
			}
			if f.liesOut(farInOne) || f.liesOut(farInMost) && len(f.outside) < partition.SmallestIsland {
				rowsOf[f.column] = f.outside
			}
		}
	}
	cells := map[int]int{}
	for _, rows := range rowsOf {
		for _, row := range rows {
			cells[row]++
		}
	}
	varying := len(p.varying())
	for row, count := range cells {
		if 2*count > varying {
			wild = append(wild, row)
		}
	}
	slices.Sort(wild)
	return wild
}

// leaveOutWildRows leaves the profile of the other rows as it is, with any long tails.
func (l *learner) leaveOutWildRows() {
	untamed := *l.profile()
	untamed.columns = slices.Clone(untamed.columns)
	wild := l.tame()
	l.profiled = &untamed
	l.leaveOut(wild)
}

// fence parts the cells of a column that lie within reach of its mean from the others.
type fence struct {
	column      int
	mean, reach float64
	// inside counts the cells outside as gaps. low and high bound those inside, zeros too.
	inside    column
	low, high float64
	// outside lists rows, and nearest is the least distance of their cells from the mean.
	outside []int
	nearest float64
}

// fences returns one for each of the columns whose moments show that it may have wild cells.
func (p *profile) fences(columns []int) (fences []fence) {
	// Of n cells, m lie at most √(n/m) deviations out. So 4 finds up to a sixteenth of them, and few cells need less.
	deviations := min(4, 0.8*math.Sqrt(float64(p.rows)))
	for _, j := range columns {
		c := p.columns[j]
		mean, variance, skewness := p.moments(j)
		farthest := max(float64(c.high)-mean, mean-float64(c.low)) / math.Sqrt(variance)
		// Cells on one side show in the skewness, and those on both must lie further out.
		if !c.isFlag() && farthest > deviations && (math.Abs(skewness) > deviations/2 || farthest > 1.5*deviations) {
			fences = append(fences, fence{column: j, mean: mean, reach: deviations * math.Sqrt(variance), low: math.Inf(1), high: math.Inf(-1), nearest: math.Inf(1)})
		}
	}
	return fences
}

func (f *fence) add(row int, x float32) {
	switch distance := math.Abs(float64(x) - f.mean); {
	case isGap(x):
		f.inside.gaps++
	// A zero has its own meaning, which readUndetected finds.
	case distance > f.reach && x != 0:
		f.inside.gaps++
		f.outside, f.nearest = append(f.outside, row), min(f.nearest, distance)
	default:
		if f.low, f.high = min(f.low, float64(x)), max(f.high, float64(x)); x != 0 {
			f.inside.add(x)
		}
	}
}

// liesOut says that the cells outside are further from the mean than so many ranges of those inside.
func (f *fence) liesOut(ranges float64) bool {
	return len(f.outside) > 0 && f.high > f.low && f.nearest > ranges*(f.high-f.low)
}
