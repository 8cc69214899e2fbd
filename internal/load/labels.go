package load

import (
	"context"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/source"
)

// Labels holds a class for each sample of a label file.
type Labels struct {
	// IDs names the samples. It is nil if the file does not.
	IDs []string
	// Classes is "" for a sample whose class is unknown.
	Classes []string
}

// ReadLabels reads the classes in FILE or FILE:COLUMN.
func ReadLabels(ctx context.Context, text string) (Labels, error) {
	path, column, exists := source.Split("", text)
	if !exists {
		path = text
	}
	a, err := readLabelFile(ctx, path, column, Options{})
	if err != nil {
		return Labels{}, err
	}
	return a.Labels, nil
}

// For returns the classes of n samples: by id if both sides have ids, and by
// position otherwise. A sample that l does not list gets "".
func (l Labels) For(ids []string, n int) ([]string, error) { return l.lineUp(ids, n, "labels") }

// lineUp is For, whose errors call the classes by a noun in the plural.
func (l Labels) lineUp(ids []string, n int, noun string) ([]string, error) {
	if l.IDs != nil && len(l.IDs) != len(l.Classes) {
		return nil, fault.Input.Errorf("the labels have %d ids but %d classes", len(l.IDs), len(l.Classes))
	}
	if !l.matchesByID(ids) {
		if len(l.Classes) == n {
			return l.Classes, nil
		}
		one := "row"
		if noun == "labels" {
			one = "label"
		}
		way := "give one " + one + " a sample, or ids on both sides"
		if len(l.Classes) == n+1 && l.Classes[0] == "0" {
			way += "; if the first is the header 0 that pandas writes, remove it"
		}
		return nil, fault.Input.Errorf("there are %d %ss for %d samples: %s", len(l.Classes), one, n, way)
	}
	if oneOff(ids, l.IDs) || oneOff(l.IDs, ids) {
		return nil, fault.Input.Errorf("the %s and the samples are numbered differently, one from 0 and one from 1: give both the same ids", noun)
	}
	l.IDs = unescaped(l.IDs, ids)
	ids = unescaped(ids, l.IDs)
	if overlap(ids, l.IDs) == 0 {
		return nil, fault.Input.Errorf("the %s and the samples have no id in common (%s against %s): spell the ids alike",
			noun, examples(l.IDs), examples(ids))
	}
	if slices.Equal(ids, l.IDs) {
		return slices.Clone(l.Classes), nil
	}
	key := matchingForm(ids, l.IDs)
	classes := make(map[string]string, len(l.IDs))
	for i, id := range l.IDs {
		classes[key(id)] = l.Classes[i]
	}
	return collect(ids, func(id string) string { return classes[key(id)] }), nil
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
	if mine && arePaddedApart(ids, l.IDs) || theirs && arePaddedApart(l.IDs, ids) {
		return false
	}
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

func (l *loader) findLabelSource(ctx context.Context) (err error) {
	if l.Labels == "" || l.Labels == none {
		return nil
	}
	path, column, exists := source.Split("", l.Labels)
	if !exists {
		l.labels.key = l.Labels
		return nil
	}
	l.labels = labelRequest{key: column, path: path}
	l.labels.file, err = readLabelFile(ctx, path, column, l.forSideFiles())
	return err
}

func readLabelFile(ctx context.Context, path, column string, options Options) (*annotation, error) {
	l, err := newLoader(options)
	if err != nil {
		return nil, err
	}
	all, err := l.readAnnotations(ctx, path, column)
	if err != nil {
		return nil, err
	}
	found := likeliest(all)
	if len(all) == 1 {
		found = all
	}
	switch {
	case column != "" && (len(found) == 0 || found[0].rank != requested):
		return nil, fault.Input.Errorf("%s has no column or variable %q; it has [%s]", path, column, list(annotationNames(all)))
	case len(found) == 0:
		return nil, fault.Input.Errorf("%s: no column or variable looks like labels: put one label in each row, or name the column, as %s:NAME", path, path)
	case !every(found, func(a *annotation) bool { return slices.Equal(a.Classes, found[0].Classes) }):
		return nil, fault.Input.Errorf("%s: the labels could be any of %s: name one, as %s:%s", path, list(annotationNames(found)), path, found[0].name)
	case found[0].problem != nil:
		return nil, found[0].problem
	}
	found[0].rank, found[0].owner = requested, nil
	return found[0], checkIDs(path, found[0].IDs)
}

func annotationNames(annotations []*annotation) []string {
	return slices.Compact(collect(annotations, func(a *annotation) string { return a.name }))
}
