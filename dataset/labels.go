package dataset

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/facetclust/facet/internal/format"
)

// Labels holds a class for each sample of a label file.
type Labels struct {
	// IDs names the samples. It is nil if the file does not.
	IDs []string
	// Classes is "" for a sample whose class is unknown.
	Classes []string
}

// ReadLabels reads the classes in source, which is FILE or FILE:COLUMN, in any
// format that Load reads. Without a column it takes the only one besides the
// ids, or the one whose name is "cluster", "label", "class" or the like.
func ReadLabels(ctx context.Context, source string) (Labels, error) {
	path, column, _ := splitSource(source)
	a, err := readLabelFile(ctx, path, column, Options{})
	if err != nil {
		return Labels{}, err
	}
	return a.Labels, nil
}

// For returns the classes of n samples: by id if both sides have ids, and by
// position otherwise. A sample that l does not list gets "".
func (l Labels) For(ids []string, n int) ([]string, error) {
	if l.IDs != nil && len(l.IDs) != len(l.Classes) {
		return nil, fmt.Errorf("the labels have %d ids but %d classes", len(l.IDs), len(l.Classes))
	}
	if !l.matchesByID(ids) {
		if len(l.Classes) == n {
			return l.Classes, nil
		}
		way := "give one label a sample, or ids on both sides"
		if len(l.Classes) == n+1 && l.Classes[0] == "0" {
			way += "; if the first is the header 0 that pandas writes, remove it"
		}
		return nil, fmt.Errorf("there are %d labels for %d samples: %s", len(l.Classes), n, way)
	}
	l.IDs = unescaped(l.IDs, ids)
	ids = unescaped(ids, l.IDs)
	if overlap(ids, l.IDs) == 0 {
		return nil, fmt.Errorf("the labels and the samples have no id in common (%s against %s): spell the ids alike",
			examples(l.IDs), examples(ids))
	}
	classes := make(map[string]string, len(l.IDs))
	for i, id := range l.IDs {
		classes[canonical(id)] = l.Classes[i]
	}
	return collect(ids, func(id string) string { return classes[canonical(id)] }), nil
}

// unescaped returns ids less the apostrophes that labels.csv puts before
// formulas, if more of them are then among the others.
func unescaped(ids, others []string) []string {
	typed := collect(ids, format.UnescapeFormula)
	if !slices.Equal(typed, ids) && overlap(typed, others) > overlap(ids, others) {
		return typed
	}
	return ids
}

// matchesByID reports whether the ids on both sides mean something. Ids that
// only count the rows do not: R counts from 1 where pandas counts from 0.
func (l Labels) matchesByID(ids []string) bool {
	if l.IDs == nil || ids == nil {
		return false
	}
	mine, theirs := isCounter(l.IDs), isCounter(ids)
	if len(l.IDs) != len(ids) || !mine && !theirs {
		return true
	}
	return mine != theirs && overlap(ids, l.IDs) > 0
}

// labelRequest is Options.Labels, taken apart.
type labelRequest struct {
	// key is the variable or column. It is in the file at path, if there is one, and otherwise in the input.
	key, path string
	// file holds the labels that were read from path.
	file *annotation
}

// keyIn returns the name of the labels in an input file, or "".
func (r labelRequest) keyIn(path string) string {
	if r.path == "" || sameFile(path, r.path) {
		return r.key
	}
	return ""
}

// splitSource takes FILE or FILE:COLUMN apart, and reports whether the file
// exists. Both parts may hold colons themselves.
func splitSource(source string) (path, column string, exists bool) {
	for end := len(source); end > 0; end = strings.LastIndex(source[:end], ":") {
		if info, err := os.Stat(source[:end]); err == nil && !info.IsDir() {
			return source[:end], strings.TrimPrefix(source[end:], ":"), true
		}
	}
	return source, "", false
}

func (l *loader) findLabelSource(ctx context.Context) (err error) {
	if l.Labels == "" || l.Labels == none {
		return nil
	}
	path, column, exists := splitSource(l.Labels)
	if !exists {
		l.labels.key = l.Labels
		return nil
	}
	l.labels = labelRequest{key: column, path: path}
	shared := Options{Header: l.Header, Decimal: l.Decimal}
	if !isInteger(l.IDColumn) && l.IDColumn != none {
		shared.IDColumn = l.IDColumn
	}
	l.labels.file, err = readLabelFile(ctx, path, column, shared)
	return err
}

func readLabelFile(ctx context.Context, path, column string, options Options) (*annotation, error) {
	l, err := newLoader(options)
	if err != nil {
		return nil, err
	}
	l.labelsOnly, l.labels.key = true, column
	if err := l.readAll(ctx, []string{path}); err != nil {
		return nil, err
	}
	found := l.likelyLabels(l.annotations)
	if len(l.annotations) == 1 {
		found = l.annotations
	}
	switch {
	case column != "" && (len(found) == 0 || found[0].rank != requested):
		return nil, fmt.Errorf("%s has no column or variable %q; it has [%s]", path, column, list(annotationNames(l.annotations)))
	case len(found) == 0:
		return nil, fmt.Errorf("%s: no column or variable looks like labels: put one label in each row, or name the column, as %s:NAME", path, path)
	case !every(found, func(a *annotation) bool { return slices.Equal(a.Classes, found[0].Classes) }):
		return nil, fmt.Errorf("%s: the labels could be any of %s: name one, as %s:%s", path, list(annotationNames(found)), path, found[0].name)
	case found[0].problem != nil:
		return nil, found[0].problem
	}
	found[0].rank, found[0].owner = requested, nil
	return found[0], checkIDs(path, found[0].IDs)
}

func annotationNames(annotations []*annotation) []string {
	return slices.Compact(collect(annotations, func(a *annotation) string { return a.name }))
}

// attachLabels chooses the labels, and lines them up with the samples.
func (l *loader) attachLabels() error {
	usable := filter(l.annotations, func(a *annotation) bool {
		return a.owner == nil || a.axis == a.owner.axis || a.owner.axis == "" && a.axis == Rows
	})
	candidates := l.likelyLabels(usable)
	if l.labels.path == "" && l.labels.key != "" && (len(candidates) == 0 || candidates[0].rank != requested) {
		return fmt.Errorf("--labels %s: no file, and no variable or column of the input, has this name; check its spelling", l.Labels)
	}
	if l.Labels == none || l.Labels == "" && len(l.Expect) > 0 {
		return nil
	}

	var chosen *annotation
	var misfit error
	for _, a := range candidates {
		classes, err := l.align(a)
		switch {
		case err != nil:
			if a.rank > plausible && misfit == nil {
				misfit = err
			}
		case chosen == nil:
			chosen, l.data.Labels = a, slices.Clone(classes)
		case !mergeClasses(l.data.Labels, classes):
			return fmt.Errorf("the labels could be %v or %v, which differ: choose one with --labels, or use --labels none", chosen, a)
		}
	}
	if chosen == nil {
		return misfit
	}
	l.reportLabels(chosen)
	return nil
}

func (l *loader) align(a *annotation) ([]string, error) {
	if a.problem != nil {
		return nil, a.problem
	}
	if err := checkIDs(a.path, a.IDs); err != nil {
		return nil, err
	}
	n := l.data.Samples()
	if a.IDs == nil && l.data.IDs != nil && len(a.Classes) == n && len(l.blocks[0].rowNames) != n {
		return nil, fmt.Errorf("%v has no ids, and the tables list different samples: give the labels an id column", a)
	}
	classes, err := a.For(l.data.IDs, n)
	if err != nil {
		return nil, fmt.Errorf("%v: %w (or use --labels none)", a, err)
	}
	return classes, nil
}

// mergeClasses fills the gaps of into, and reports whether the two agree wherever both are known.
func mergeClasses(into, from []string) bool {
	for i, class := range from {
		if into[i] == "" {
			into[i] = class
		} else if class != "" && class != into[i] {
			return false
		}
	}
	return true
}

func (l *loader) reportLabels(a *annotation) {
	how := ""
	if a.path != l.blocks[0].path {
		if how = ", matched row by row"; a.matchesByID(l.data.IDs) {
			how = ", matched by id"
		}
	}
	n, classes := l.data.Samples(), l.data.Classes()
	l.decide("the labels are %v, with %d classes%s; they only score the result", a, classes, how)
	if unknown := len(filter(l.data.Labels, func(class string) bool { return class == "" })); unknown > 0 {
		l.warn("%v: %d of %d samples have no label, and are not scored", a, unknown, n)
	}
	spellings := groupBy(slices.Sorted(maps.Keys(setOf(l.data.Labels))), func(class string) string {
		return strings.ToLower(strings.TrimSuffix(norm.NFKC.String(class), "."))
	})
	if alike := filter(spellings, func(group []string) bool { return len(group) > 1 }); len(alike) > 0 {
		l.warn("%v: %s count as different classes; if they are one, spell them alike", a, examples(alike[0]))
	}
	if len(l.Expect) == 0 && classes > 10 && 2*classes > n {
		l.warn("%v has %d classes for %d samples: check --labels", a, classes, n)
	}
}
