package prepare

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
)

// Kind names a kind of view.
type Kind string

// kinds is the one table of the kinds of view.
var kinds = []kind{
	measurements,
	counts,
	binary,
	categorical,
	mixed,
	embedding,
}

// Kinds lists their names.
func Kinds() (names []Kind) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// kind says how to prepare one kind of view.
type kind struct {
	name Kind
	// admit, if set, sees a declared view before its scaling, whatever the method. It refuses
	// values that the kind cannot have, and adds the steps that turn the others into quantities.
	admit func(*learner)
	// weigh adds the steps before a Balancing's principal components. They leave each column with a mean of 0.
	weigh func(*learner)
	// reduce adds the steps before a Reduction's principal components.
	reduce func(*learner, Reduction)
	// With keepsLengths, no row is rescaled and no component is shrunk.
	keepsLengths bool
}

func findKind(name Kind) (kind, error) {
	at := slices.Index(Kinds(), name)
	if at < 0 {
		return kind{}, fault.Usage.Errorf("unknown kind %q: use one of %q", name, Kinds())
	}
	return kinds[at], nil
}

// refuse fails at the first observed value that is not valid. Zeros always are.
func (l *learner) refuse(valid func(x float32) bool, rule string) {
	l.eachEntries(l.view.WithGaps(), func(row *matrix.Entries) bool {
		place := slices.IndexFunc(row.Values, func(x float32) bool { return !isGap(x) && !valid(x) })
		if place >= 0 {
			l.misdeclared(fmt.Sprintf("%s, and column %d holds %v", rule, row.Columns[place]+1, row.Values[place]))
		}
		return place < 0
	})
}

func (l *learner) misdeclared(why string) {
	l.err = fault.Input.Errorf("%s: correct the values, or give %v another kind", why, fault.Field("Options.Kind"))
}
