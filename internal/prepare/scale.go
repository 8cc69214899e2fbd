package prepare

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
)

// The scalings, as a user names them. Each is also the name of its step.
const (
	None = "none"
	// ZScore gives each column a mean of 0 and a standard deviation of 1.
	ZScore = "zscore"
	// MinMax maps each column's range onto 0 to 1.
	MinMax = "minmax"
	// MinMaxView maps the whole view's range onto 0 to 1.
	MinMaxView = "minmax-view"
	// L2 gives each row a length of 1.
	L2 = "l2"
	// Log is log(1 + x), and its mirror image for negative x.
	Log = "log"
	// NonNegative is no step. It asks Scale for MinMax if any value is negative, and otherwise for None.
	NonNegative = "nonnegative"
)

// Scalings lists the scalings that a user may choose.
func Scalings() []string { return []string{None, ZScore, MinMax, MinMaxView, L2, Log} }

// Scale learns the start of a view's transform from all of its present rows. It checks
// the values against a declared kind, encodes them if that kind needs it, and scales them.
func Scale(ctx context.Context, view View, scaling string) (Transform, error) {
	l := &learner{ctx: ctx, view: view, rows: view.Rows()}
	if view.Declared {
		k, err := findKind(view.Kind)
		if err != nil {
			return nil, err
		}
		if k.admit != nil {
			k.admit(l)
		}
	}
	if scaling == NonNegative {
		if scaling = None; l.summarise().negative {
			scaling = MinMax
		}
	}
	switch scaling {
	case None, L2, Log:
		l.add(scaling, matrix.Dense{})
	case ZScore:
		l.add(scaling, l.summarise().scores())
	case MinMax, MinMaxView:
		l.add(scaling, l.ranges(scaling == MinMaxView))
	default:
		return nil, fault.Usage.Errorf("unknown scaling %q: use one of %s", scaling, strings.Join(Scalings(), ", "))
	}
	return l.steps, l.err
}

// ranges returns what shift needs to map each column's range, or the one that they share, onto 0 to 1.
func (l *learner) ranges(shared bool) matrix.Dense {
	cols := l.view.Columns()
	lows, highs := slices.Repeat([]float32{math.MaxFloat32}, cols), slices.Repeat([]float32{-math.MaxFloat32}, cols)
	l.eachRow(l.view.Values, func(row []float32) {
		for j, x := range row {
			lows[j], highs[j] = min(lows[j], x), max(highs[j], x)
		}
	})
	low, high := slices.Min(lows), slices.Max(highs)
	return shifting(cols, func(j int) (float64, float64) {
		if !shared {
			low, high = lows[j], highs[j]
		}
		return float64(low), float64(high) - float64(low)
	})
}
