package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
)

// class is a known label, and how its samples are spread over the clusters.
type class struct {
	name string
	size int
	// partner is the cluster that matches it. Classes without one are numbered on from k.
	partner int
	counts  []int
}

// label returns a sample's known class, or "".
func (a *analysis) label(row int) string {
	if a.Data.Labels == nil {
		return ""
	}
	return a.Data.Labels[row]
}

// matchClasses pairs the largest known classes with clusters, as accuracy does.
func (a *analysis) matchClasses(context.Context) error {
	type cell struct {
		name    string
		cluster int
	}
	sizes, counts, labelled := make(map[string]int), make(map[cell]int), make([]int, a.Run.K)
	for row, name := range a.Data.Labels {
		if name == "" {
			continue
		}
		at := cell{name, a.Result.Clusters[row]}
		sizes[name]++
		counts[at]++
		labelled[at.cluster]++
		if p := &a.Clusters[at.cluster]; counts[at] > counts[cell{p.Class, at.cluster}] {
			p.Class = name
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	for c := range a.Clusters {
		a.Clusters[c].ClassShare = share(counts[cell{a.Clusters[c].Class, c}], labelled[c])
	}

	names := slices.SortedFunc(maps.Keys(sizes), func(m, n string) int { return cmp.Or(descending(sizes[m], sizes[n]), cmp.Compare(m, n)) })
	var overlaps []cluster.Overlap
	for i, name := range names[:min(len(names), maxShown)] {
		known := class{name: name, size: sizes[name], counts: make([]int, a.Run.K)}
		for c := range known.counts {
			if known.counts[c] = counts[cell{name, c}]; known.counts[c] > 0 {
				overlaps = append(overlaps, cluster.Overlap{From: i, To: c, Count: known.counts[c]})
			}
		}
		a.classes = append(a.classes, known)
	}
	spare := a.Run.K
	for i, partner := range cluster.Match(overlaps, len(a.classes), a.Run.K) {
		if partner < 0 {
			partner = spare
			spare++
		}
		a.classes[i].partner = partner
	}
	slices.SortFunc(a.classes, func(m, n class) int { return cmp.Compare(m.partner, n.partner) })
	return nil
}

// matchedFirst returns the shown clusters, in line with the classes that match them, and then those that none does.
func (a *analysis) matchedFirst() []profile {
	var matched, others []profile
	for _, p := range a.Shown() {
		if slices.ContainsFunc(a.classes, func(known class) bool { return known.partner == p.Number }) {
			matched = append(matched, p)
		} else {
			others = append(others, p)
		}
	}
	return append(matched, others...)
}

// Labelled counts the samples whose class is known.
func (a *analysis) Labelled() (count int) {
	for _, name := range a.Data.Labels {
		if name != "" {
			count++
		}
	}
	return count
}
