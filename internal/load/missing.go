package load

import (
	"errors"
	"slices"
	"strconv"

	"github.com/facetclust/facet/internal/load/arrange"
)

// dropEmptySamples leaves out the samples that have no view. The others keep
// their row numbers as ids, so that results still line up with the input.
func (l *loader) dropEmptySamples() error {
	d := l.data
	empty := positions(d.count(), func(i int) bool { return d.viewsOf(i) == 0 })
	if empty == nil {
		return nil
	}
	kept := positions(d.count(), func(i int) bool { return d.viewsOf(i) > 0 })
	if kept == nil {
		return errors.New("no sample has a view: every row is all NA, or masked; check the input and --mask")
	}
	if d.IDs == nil {
		for i := range d.count() {
			d.IDs = append(d.IDs, strconv.Itoa(i+1))
		}
	}
	l.warn("left out %s with no view: %s", counted(len(empty), "sample"), examples(pick(d.IDs, empty)))
	d.IDs, d.Labels = pick(d.IDs, kept), pick(d.Labels, kept)
	for i := range d.Views {
		v := &d.Views[i]
		v.Values, v.Present = arrange.PickRows(v.Values, kept), pick(v.Present, kept)
		if !slices.Contains(v.Present, false) {
			v.Present = nil
		}
	}
	return nil
}
