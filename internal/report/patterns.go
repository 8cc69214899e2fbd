package report

import (
	"context"
	"slices"
	"strings"
)

const maxPatterns = 10

// pattern is a set of views, and the number of samples that have just those.
type pattern struct {
	Has   []bool
	Count int
	key   string
}

// patternKey appends a byte for each view, which is 1 if the sample has it.
func (a *analysis) patternKey(key []byte, row int) []byte {
	for _, view := range a.Data.Views {
		if view.Has(row) {
			key = append(key, 1)
		} else {
			key = append(key, 0)
		}
	}
	return key
}

// countPatterns finds which views go missing together. Complete data has no patterns.
func (a *analysis) countPatterns(context.Context) error {
	if a.Data.Complete() {
		return nil
	}
	var key []byte
	places := make(map[string]int)
	for row, c := range a.Result.Clusters {
		key = a.patternKey(key[:0], row)
		place, seen := places[string(key)]
		if !seen {
			place = len(a.patterns)
			p := pattern{key: string(key)}
			for _, has := range key {
				p.Has = append(p.Has, has == 1)
			}
			places[p.key], a.patterns = place, append(a.patterns, p)
		}
		a.patterns[place].Count++
		if slices.Contains(key, 0) {
			a.Clusters[c].Incomplete++
		}
	}
	slices.SortStableFunc(a.patterns, func(p, q pattern) int { return descending(p.Count, q.Count) })
	return nil
}

// Patterns returns the most frequent patterns.
func (a *analysis) Patterns() []pattern { return a.patterns[:min(len(a.patterns), maxPatterns)] }

// Unpatterned counts the samples of incomplete data whose pattern is not among Patterns.
func (a *analysis) Unpatterned() (count int) {
	for _, p := range a.patterns[len(a.Patterns()):] {
		count += p.Count
	}
	return count
}

// Incomplete counts the samples that lack a view.
func (a *analysis) Incomplete() (count int) {
	for _, p := range a.Clusters {
		count += p.Incomplete
	}
	return count
}

// lacking names the views that a pattern's key lacks.
func (a *analysis) lacking(key string) string {
	var names []string
	for v, view := range a.Data.Views {
		if key[v] == 0 {
			names = append(names, view.Name)
		}
	}
	return strings.Join(names, ", ")
}

// PatternName says which views a pattern lacks.
func (a *analysis) PatternName(p pattern) string {
	if !slices.Contains(p.Has, false) {
		return "has every view"
	}
	return "lacks " + a.lacking(p.key)
}
