package load

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/fault"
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
		return fault.Limit.Errorf("%s: %d arrays are past the limit of %d; save the views on their own, each as one matrix",
			f.path, len(a.numeric), maxCandidates)
	}
	l.annotations = append(l.annotations, a.vectors...)
	if slices.Contains(annotationNames(a.vectors), l.IDColumn) {
		l.used[option{"--id-column", l.IDColumn}] = true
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
		return fault.Input.Errorf("%s holds no matrix of numbers, only [%s]; save each view as a matrix", f.path, list(found))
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
		case l.isFact(b, v):
			a.vectors = append(a.vectors, b.variableFact(v))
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
