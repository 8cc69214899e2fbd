package prepare

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// kinds is the one table of the kinds of view.
var kinds = map[dataset.Kind]kind{
	dataset.Measurements: measurements,
	dataset.Counts:       counts,
	dataset.Binary:       binary,
	dataset.Categorical:  categorical,
	dataset.Mixed:        mixed,
	dataset.Embedding:    embedding,
}

// kind says how to prepare one kind of view.
type kind struct {
	// admit, if set, sees a declared view before its scaling, whatever the method. It refuses
	// values that the kind cannot have, and adds the steps that turn the others into quantities.
	admit func(*learner)
	// weigh adds the steps before the principal components. They leave each column with a mean of 0.
	weigh func(*learner, Balancing)
	// whitens lets Balancing.Whitening apply, and keepsLengths keeps a row's length in a view of any width.
	whitens, keepsLengths bool
}

func findKind(name dataset.Kind) (kind, error) {
	k, ok := kinds[name]
	if !ok {
		return kind{}, fault.Usage.Errorf("unknown kind %q: use one of %q", name, slices.Sorted(maps.Keys(kinds)))
	}
	return k, nil
}

// KindOf returns a view's declared kind, or else guesses one from a sample of its rows.
func KindOf(ctx context.Context, view View) (dataset.Kind, error) {
	l := &learner{ctx: ctx, view: view, rows: matrix.Sample(view.Rows(), maxLearningRows, linear.NewRandom(0))}
	kind := l.kind()
	return kind, l.err
}

func (l *learner) kind() dataset.Kind {
	if l.view.Declared {
		return l.view.Kind
	}
	if s := l.summarise(); s.negative || s.zeros() <= sparseZeros {
		return dataset.Measurements
	}
	return dataset.Counts
}

// refuse fails at the first observed value that is not valid.
func (l *learner) refuse(valid func(x float32) bool, rule string) {
	l.eachRow(l.view.WithGaps(), func(row []float32) {
		if j := slices.IndexFunc(row, func(x float32) bool { return !isGap(x) && !valid(x) }); j >= 0 {
			l.misdeclared(fmt.Sprintf("%s, and column %d holds %v", rule, j+1, row[j]))
		}
	})
}

func (l *learner) misdeclared(why string) {
	l.err = fault.Input.Errorf("%s: correct the values, or give %v another kind", why, fault.Field("Options.Kind"))
}
