package load

import (
	"cmp"
	"slices"

	"github.com/facetclust/facet/fault"
)

// findViews picks the variables that describe the same samples: the members of
// a cell array, or loose matrices that share a dimension.
func (l *loader) findViews(a *arrays) ([]*block, error) {
	groups, loose := a.cells()
	if len(groups) == 0 && len(loose) == 0 {
		return filter(a.numeric, func(b *block) bool { return l.isVectorView(a, b) }), nil
	}
	counts := l.labelCounts(a.vectors)
	groups = append(groups, groupByLength(loose, counts)...)
	// Labels show which matrices belong, and one matrix is rarely the views where several could be.
	groups = prefer(groups, func(group []*block) bool {
		return slices.ContainsFunc(counts, func(n int) bool { return slices.ContainsFunc(group, func(b *block) bool { return b.fits(n) }) })
	})
	groups = prefer(groups, func(group []*block) bool { return len(group) > 1 })
	views := groups[0]
	if len(groups) > 1 && len(views) > 1 {
		return nil, fault.Input.Errorf("the views could be %s, or %s: name them with %v",
			list(collect(views, (*block).String)), list(collect(groups[1], (*block).String)), viewsOption)
	}
	if views[0].cell != "" && len(views) > 1 {
		return views, nil
	}
	for _, b := range loose {
		if !slices.Contains(views, b) && looksLikeView(b, views) {
			return nil, fault.Input.Errorf("%v and %v differ in their number of samples: give every view a row for every sample, or name the views with %v",
				views[0], b, viewsOption)
		}
	}
	return inSeriesOrder(views), nil
}

// cells returns the cell arrays that hold a matrix and something more, and the other matrices.
func (a *arrays) cells() (cells [][]*block, loose []*block) {
	members := make(map[string][]*block)
	for _, b := range a.numeric {
		members[b.cell] = append(members[b.cell], b)
	}
	for _, b := range a.numeric {
		switch cell := members[b.cell]; {
		case b.cell == "" || len(cell) == 1:
			if !b.isVector() {
				loose = append(loose, b)
			}
		case b == cell[0] && !every(cell, (*block).isVector):
			cells = append(cells, cell)
		}
	}
	return cells, loose
}

// isVectorView reports whether a vector, in a file without matrices, is one
// feature of many samples or the features of one new sample.
func (l *loader) isVectorView(a *arrays, b *block) bool {
	vector := a.vectors[slices.IndexFunc(a.vectors, func(v *annotation) bool { return v.name == b.variable })]
	return vector.rank == unlikely ||
		vector.rank == plausible && slices.ContainsFunc(l.Expect, func(s Schema) bool { return b.fits(s.Columns) })
}

// groupByLength splits matrices into groups that could hold the same samples:
// first by the lengths of the labels, then the largest group first.
func groupByLength(matrices []*block, labelCounts []int) [][]*block {
	var groups [][]*block
	for len(matrices) > 0 {
		var best []*block
		for _, n := range labelCounts {
			if group := filter(matrices, func(b *block) bool { return b.fits(n) }); len(group) > len(best) {
				best = group
			}
		}
		if best == nil {
			best = largestSharingAnAxis(matrices)
		}
		groups = append(groups, best)
		matrices = filter(matrices, func(b *block) bool { return !slices.Contains(best, b) })
	}
	return groups
}

func largestSharingAnAxis(matrices []*block) (best []*block) {
	for _, axis := range []Axis{Rows, Columns} {
		for _, group := range groupBy(matrices, func(b *block) int { return b.length(axis) }) {
			if len(group) > len(best) {
				best = group
			}
		}
	}
	return best
}

// looksLikeView reports whether leaving out b would more likely hide a mistake
// in the file than skip something unrelated.
func looksLikeView(b *block, views []*block) bool {
	stem, number := numberedName(b.variable)
	return len(views) == 1 || slices.ContainsFunc(views, func(view *block) bool {
		viewStem, _ := numberedName(view.variable)
		return number >= 0 && stem == viewStem || nearly(b.length(Rows), view.length(Rows))
	})
}

// nearly reports whether two lengths are within a tenth of each other.
func nearly(a, b int) bool { return 10*min(a, b) >= 9*max(a, b) }

// inSeriesOrder puts X2 before X10, whatever the order in the file.
func inSeriesOrder(views []*block) []*block {
	first, _ := numberedName(views[0].variable)
	if every(views, func(b *block) bool { stem, _ := numberedName(b.variable); return stem == first }) {
		slices.SortStableFunc(views, func(a, b *block) int {
			_, i := numberedName(a.variable)
			_, j := numberedName(b.variable)
			return cmp.Compare(i, j)
		})
	}
	return views
}
