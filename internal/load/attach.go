package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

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
	if err := cmp.Or(checkIDs(a.path, a.IDs), checkUTF8(a.String(), "class", a.Classes)); err != nil {
		return nil, err
	}
	n := l.data.count()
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
	n, classes := l.data.count(), l.data.classes()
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

// likelyLabels returns the label file if there is one, and otherwise the annotations of the highest rank.
func (l *loader) likelyLabels(annotations []*annotation) []*annotation {
	if l.labels.file != nil {
		return []*annotation{l.labels.file}
	}
	return likeliest(annotations)
}

// likeliest returns the annotations of the highest rank, if that makes them plausible as labels.
func likeliest(annotations []*annotation) []*annotation {
	best := plausible
	for _, a := range annotations {
		best = max(best, a.rank)
	}
	return filter(annotations, func(a *annotation) bool { return a.rank == best })
}

// labelCounts returns the numbers of samples that the likely labels suggest.
func (l *loader) labelCounts(annotations []*annotation) []int {
	counts := collect(l.likelyLabels(annotations), func(a *annotation) int { return len(a.Classes) })
	return slices.Compact(counts)
}
