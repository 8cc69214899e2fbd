package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/format"
)

// maxCandidates bounds the numeric variables of a file, which are compared in pairs.
const maxCandidates = 1000

// arrays is the content of a MATLAB or NumPy file, sorted by what each variable may be.
type arrays struct {
	file
	// numeric holds the variables that may be views or masks.
	numeric []*block
	// vectors holds those that may be labels or ids.
	vectors []*annotation
	mask    *block
	// others names the variables that can be none of these.
	others []string
}

// addVariables finds the views, the labels and the mask among the variables of a file.
func (l *loader) addVariables(f file, variables []format.Variable) error {
	if len(l.Stack) > 0 && slices.ContainsFunc(variables, func(v format.Variable) bool { return v.Name == l.Stack[0][0] }) {
		return l.addStacks(f, variables)
	}
	variables = filter(variables, func(v format.Variable) bool { return !l.dropsVariable(f.nameOf(v.Name), v.Name, v.Cell) })
	a := l.sortVariables(f, variables)
	if len(a.numeric) > maxCandidates {
		return fmt.Errorf("%s: %d arrays are past the limit of %d; save the views on their own, each as one matrix",
			f.path, len(a.numeric), maxCandidates)
	}
	l.annotations = append(l.annotations, a.vectors...)
	if slices.Contains(annotationNames(a.vectors), l.IDColumn) {
		l.used[option{"--id-column", l.IDColumn}] = true
	}
	if l.labelsOnly {
		return nil
	}

	masks := l.setMasksAside(a)
	views, err := l.findViews(a)
	if named := filter(a.numeric, l.wants); len(named) > 0 && !every(named, func(b *block) bool { return slices.Contains(views, b) }) {
		views, err = named, nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	if len(views) == 0 && !slices.ContainsFunc(a.vectors, func(v *annotation) bool { return v.rank > unlikely }) {
		found := append(collect(a.numeric, (*block).String), a.others...)
		return fmt.Errorf("%s holds no matrix of numbers, only [%s]; save each view as a matrix", f.path, list(found))
	}
	for i, b := range views {
		b.maskColumn = i
		b.masks = filter(masks, func(m *block) bool { return m == a.mask || m.fits(len(views)) })
		if len(views) == 1 && !f.alone {
			b.name = f.name
		}
	}
	l.blocks = append(l.blocks, views...)
	l.annotations = filter(l.annotations, func(v *annotation) bool {
		return v.path != f.path || !slices.ContainsFunc(views, func(b *block) bool { return b.variable == v.name })
	})
	if len(variables) > 1 && len(views) > 0 {
		l.reportVariables(a, views)
	}
	return nil
}

// wants reports whether the user or the model asks for a variable by name.
func (l *loader) wants(b *block) bool {
	return slices.ContainsFunc(l.Views, b.answersTo) && !slices.Contains(l.Views, b.path) || len(l.Views) == 0 && l.expects(b)
}

func (l *loader) sortVariables(f file, variables []format.Variable) *arrays {
	a := &arrays{file: f}
	key := l.labels.keyIn(f.path)
	for _, v := range variables {
		b := f.block(v)
		switch {
		case v.Skipped != "":
			a.others = append(a.others, fmt.Sprintf("%s (%s)", v.Name, v.Skipped))
		case l.Mask != none && v.Numbers != nil && b.answersTo(l.Mask):
			a.mask, l.used[option{"--mask", l.Mask}] = b, true
		case b.answersTo(key):
			a.vectors = append(a.vectors, b.asLabels(v, requested))
		case v.Numbers == nil:
			a.vectors = append(a.vectors, b.asLabels(v, unlikely).ranked(v.Cell))
		case b.length(Rows)*b.width(Rows) <= 1 && !l.wants(b):
			a.others = append(a.others, v.Name)
		case b.isVector():
			a.vectors = append(a.vectors, b.asLabels(v, unlikely).ranked(v.Cell))
			a.numeric = append(a.numeric, b)
		case means(v.Name, labelName) && !l.wants(b) && oneHotClasses(v.Numbers) != nil:
			a.vectors = append(a.vectors, b.asLabels(v, named))
		default:
			a.numeric = append(a.numeric, b)
		}
	}
	return a
}

// block wraps a variable. The only array of a NumPy file has the file's name already.
func (f file) block(v format.Variable) *block {
	b := &block{name: f.nameOf(v.Name), variable: v.Name, cell: v.Cell, path: f.path, origin: f.path + ": " + v.Name, values: v.Numbers}
	if v.Name == f.name && f.extension != ".mat" {
		b.name, b.origin = f.name, f.path
	}
	shape := v.Shape
	for len(shape) > 2 && shape[len(shape)-1] == 1 {
		shape = shape[:len(shape)-1]
	}
	if len(shape) > 2 {
		b.shape = shape
	}
	return b
}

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
		return nil, fmt.Errorf("the views could be %s, or %s: name them with --views",
			list(collect(views, (*block).String)), list(collect(groups[1], (*block).String)))
	}
	if views[0].cell != "" && len(views) > 1 {
		return views, nil
	}
	for _, b := range loose {
		if !slices.Contains(views, b) && looksLikeView(b, views) {
			return nil, fmt.Errorf("%v and %v differ in their number of samples: give every view a row for every sample, or name the views with --views",
				views[0], b)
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

func (l *loader) reportVariables(a *arrays, views []*block) {
	line := fmt.Sprintf("%s: the views are %s", a.path, list(collect(views, func(b *block) string { return b.variable })))
	unused := a.others
	for _, b := range a.numeric {
		isLabels := slices.ContainsFunc(a.vectors, func(v *annotation) bool { return v.name == b.variable && v.rank > unlikely })
		isIDs := b.variable == l.IDColumn || l.IDColumn == "" && b.isVector() && namesIDs(b.variable)
		if !isLabels && !isIDs && !slices.Contains(views, b) {
			unused = append(unused, b.variable)
		}
	}
	if len(unused) > 0 {
		line += "; left out " + list(unused)
	}
	l.decide("%s", line)
}
