package load

import (
	"regexp"
	"slices"

	"github.com/facetclust/facet/fault"
)

var batchName = regexp.MustCompile(`^batch(es|id)?$`)

// batchColumns returns those of a file's annotations that are the batch: the named one, the only one, or the one called so.
func (r *factRequest) batchColumns(all []*annotation) []*annotation {
	switch {
	case r.names != nil:
		return answering(all, r.names[0])
	case len(all) == 1:
		return all
	}
	return filter(all, func(a *annotation) bool { return means(a.name, batchName) })
}

// findBatches returns each sample's batch, or nil if none is asked for.
func (l *loader) findBatches(found *layout) ([]string, error) {
	r := l.facts.batch
	if r == nil {
		return nil, nil
	}
	all := l.candidates(r)
	columns := r.batchColumns(all)
	if len(columns) == 0 && r.names != nil {
		_, err := l.named(r, r.names[0])
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fault.Input.Errorf("%v: the batch could be any of [%s]: name one, as %s:NAME", r.option, list(annotationNames(all)), r.path)
	}
	batches, err := l.gather(columns, found, "batches")
	if err == nil {
		l.decide("the batches are %v, of which there are %d%s", columns[0], countClasses(batches), l.howMatched(columns[0], found.ids))
	}
	return batches, err
}

// checkBatches refuses batches whose effect cannot be estimated. New samples may be few, and of a batch that the model knows.
func (l *loader) checkBatches(s *Samples) error {
	if s.Batches == nil {
		return nil
	}
	option := l.facts.batch.option
	if unknown := positions(len(s.Batches), func(i int) bool { return s.Batches[i] == "" }); unknown != nil {
		return fault.Input.Errorf("%v gives no batch for %s (%s): give every sample one, if need be one called unknown",
			option, counted(len(unknown), "sample"), examples(collect(unknown, s.id)))
	}
	groups := groupBy(s.Batches, func(batch string) string { return batch })
	if alone := slices.Concat(filter(groups, func(group []string) bool { return len(group) == 1 })...); len(alone) > 0 && len(l.Expect) == 0 {
		return fault.Input.Errorf("%v: a batch of one sample (%s) cannot be corrected, since nothing tells its effect from the sample itself: merge it with another batch, or leave the sample out",
			option, examples(alone))
	}
	l.warnOfSpellings(l.Batch, s.Batches, "batches")
	return nil
}
