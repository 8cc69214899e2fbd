package prepare

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// doubt is something that a view lost as a flaw, with its value in some rows. It is none if the other views show it too.
type doubt struct {
	rows   []int
	values []float32
	// least is the share of its variance that another view must predict.
	least float64
	// needsOthers says that it is no flaw either if no other view is more than noise.
	needsOthers bool
	// undo changes a Reduction to keep it.
	undo func(*Reduction)
}

// LearnAll is Learn for the views of one data set. A view keeps its level and its rows of zeros where the others follow them.
func (r Reduction) LearnAll(ctx context.Context, views []View, seed uint64, threads int) (transforms []Transform, reduced []Reduced, err error) {
	transforms, reduced = make([]Transform, len(views)), make([]Reduced, len(views))
	for v, view := range views {
		if transforms[v], reduced[v], err = r.Learn(ctx, view, seed, threads); err != nil {
			return nil, nil, err
		}
	}
	revised := slices.Repeat([]Reduction{r}, len(views))
	for v := range views {
		for _, d := range reduced[v].doubts {
			followed, alone := false, true
			for u := 0; u < len(views) && !followed; u++ {
				if u == v {
					continue
				}
				share, err := d.predictedBy(ctx, views[u], transforms[u], threads)
				if err != nil {
					return nil, nil, err
				}
				followed, alone = share >= d.least, alone && !reduced[u].AboveNoise
			}
			if followed || alone && d.needsOthers {
				d.undo(&revised[v])
			}
		}
	}
	for v, view := range views {
		if revised[v] == r {
			continue
		}
		if transforms[v], reduced[v], err = revised[v].Learn(ctx, view, seed, threads); err != nil {
			return nil, nil, err
		}
	}
	return transforms, reduced, nil
}

// predictedBy returns the share of the doubt's variance that a regression on a view's leading components explains, less what chance could.
func (d doubt) predictedBy(ctx context.Context, view View, t Transform, threads int) (float64, error) {
	// Chance explains one row's share for each component on average, and seldom this many.
	const leading, chance = 8, 3
	view = t.Measured(view.Only(d.rows), threads)
	rows := view.Rows()
	count := min(leading, len(rows)/(4*chance))
	if count == 0 {
		return 0, nil
	}
	points, err := t.Apply(ctx, linear.NewTeam(threads), view)
	if err != nil {
		return 0, err
	}
	x, y := matrix.Take(points.Left(count), rows), matrix.Take(matrix.Dense{Rows: len(d.values), Cols: 1, Data: d.values}, rows)
	linear.Centre(x)
	linear.Centre(y)
	spread, total := linear.Dot(x.Data, x.Data), linear.Dot(y.Data, y.Data)
	if spread == 0 || total == 0 {
		return 0, nil
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	regression, err := m.NewRegression(x, spread/float64(len(x.Data)))
	if err != nil {
		return 0, err
	}
	byChance := chance * float64(x.Cols) / float64(len(rows))
	return (linear.Dot(m.AB(x, regression.Onto(m, y)).Data, y.Data)/total - byChance) / (1 - byChance), nil
}

// levelDoubt asks for much, since depth also differs somewhat from class to class.
func levelDoubt(o overall) doubt {
	return doubt{rows: o.rows, values: o.levels, least: 0.5, undo: func(r *Reduction) { r.levelIsFinding = true }}
}

// blanksDoubt asks for little, since another view may not tell the class of zeros from every other.
func blanksDoubt(rows, blanks []int) doubt {
	d := doubt{rows: matrix.Sample(slices.Clone(rows), measuredRows, linear.NewRandom(0)), least: 0.05, needsOthers: true}
	d.values, d.undo = make([]float32, len(d.rows)), func(r *Reduction) { r.blanksAreValues = true }
	for i, row := range d.rows {
		if _, blank := slices.BinarySearch(blanks, row); blank {
			d.values[i] = 1
		}
	}
	return d
}
