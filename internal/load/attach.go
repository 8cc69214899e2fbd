package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/facetclust/facet/fault"
)

// findLabels chooses the labels, and lines them up with the samples.
func (l *loader) findLabels(found *layout) (labels []string, err error) {
	candidates := l.likelyLabels(filter(l.annotations, (*annotation).describesSamples))
	if l.labels.path == "" && l.labels.key != "" && (len(candidates) == 0 || candidates[0].rank != requested) {
		return nil, fault.Input.Errorf("%v: no file, and no variable or column of the input, has this name; check its spelling", labelsOption.Is(l.Labels))
	}
	if l.Labels == none || l.Labels == "" && len(l.Expect) > 0 {
		return nil, nil
	}

	var chosen *annotation
	var misfit error
	for _, a := range candidates {
		classes, err := l.align(a, found, "labels")
		switch {
		case err != nil:
			if a.rank > plausible && misfit == nil {
				misfit = err
			}
		case chosen == nil:
			chosen, labels = a, classes
		case !mergeClasses(labels, classes):
			return nil, fault.Input.Errorf("the labels could be %v or %v, which differ: choose one with %v, or use %v", chosen, a, labelsOption, labelsOption.Is(none))
		}
	}
	if chosen == nil {
		return nil, misfit
	}
	l.reportLabels(chosen, labels, found.ids)
	return labels, nil
}

// align returns an annotation's value for each sample, and "" where it has none. noun says what the values are, in the plural.
func (l *loader) align(a *annotation, found *layout, noun string) ([]string, error) {
	if a.problem != nil {
		return nil, a.problem
	}
	if at := slices.IndexFunc(a.keys, func(key []string) bool { return !isCounter(key) && overlap(key, found.ids) >= 0.5 }); at >= 0 && !isCounter(found.ids) {
		a.IDs = a.keys[at]
	}
	if err := cmp.Or(checkIDs(a.path, a.IDs), checkUTF8(a.String(), "class", a.Classes)); err != nil {
		return nil, err
	}
	n := found.samples
	if a.IDs == nil && found.ids != nil && len(a.Classes) == n && len(found.views[0].ids()) != n {
		return nil, fault.Input.Errorf("%v has no ids, and the tables list different samples: give the %s an id column", a, noun)
	}
	classes, err := a.lineUp(found.ids, n, noun)
	if err != nil && noun != "labels" {
		return nil, fault.Input.Errorf("%s: %w", a.path, err)
	} else if err != nil {
		return nil, fault.Input.Errorf("%v: %w (or use %v)", a, err, labelsOption.Is(none))
	}
	return l.marks.blankText(classes), nil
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

func (l *loader) reportLabels(a *annotation, labels, ids []string) {
	how := l.howMatched(a, ids)
	n, classes := len(labels), countClasses(labels)
	l.decide("the labels are %v, with %d classes%s; they only score the result", a, classes, how)
	if unknown := len(filter(labels, func(class string) bool { return class == "" })); unknown > 0 {
		l.warn("%v: %d of %d samples have no label, and are not scored", a, unknown, n)
	}
	l.warnOfSpellings(a.String(), labels, "classes")
	if len(l.Expect) == 0 && classes > 10 && 2*classes > n {
		l.warn("%v has %d classes for %d samples: check --labels", a, classes, n)
	}
}

// warnOfSpellings names values that differ only in case or the like. noun says what they count as.
func (l *loader) warnOfSpellings(origin string, values []string, noun string) {
	spellings := groupBy(slices.Sorted(maps.Keys(setOf(values))), loosely)
	if alike := filter(spellings, func(group []string) bool { return len(group) > 1 }); len(alike) > 0 {
		l.warn("%s: %s count as different %s; if they are one, spell them alike", origin, examples(alike[0]), noun)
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
