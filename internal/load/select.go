package load

import (
	"slices"
	"strconv"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// selectViews keeps the blocks that --views names, or that a model expects.
func (l *loader) selectViews() error {
	if len(l.blocks) == 0 {
		return fault.Input.Errorf("the input holds no matrix or table of numbers; name labels with %v, and to cluster on words use %v", labelsOption, kindOption.Is(categorical))
	}
	if len(l.Views) > 0 {
		picked, err := pickViews(l.blocks, l.Views)
		if err != nil {
			return err
		}
		if len(picked) < len(l.blocks) {
			l.decide("using %s, of the views %s", list(blockNames(picked)), list(blockNames(l.blocks)))
		}
		l.blocks = picked
	} else if expected := filter(l.blocks, l.expects); len(l.Expect) > 0 && len(expected) == len(l.Expect) {
		l.blocks = expected
	}
	if len(l.blocks) > format.MaxViews {
		return fault.Limit.Errorf("%d views are past the limit of %d; pick some with %v", len(l.blocks), format.MaxViews, viewsOption)
	}
	for _, b := range l.blocks {
		if b.problem != nil {
			return b.problem
		}
		l.warnings = append(l.warnings, b.warnings...)
	}
	return nil
}

func pickViews(blocks []*block, keys []string) ([]*block, error) {
	var picked []*block
	for _, key := range keys {
		found := filter(blocks, func(b *block) bool { return b.answersTo(key) })
		if position, err := strconv.Atoi(key); len(found) == 0 && err == nil && position >= 1 && position <= len(blocks) {
			found = blocks[position-1 : position]
		}
		if len(found) == 0 {
			return nil, fault.Input.Errorf("%v: no such view; give names or positions from 1 to %d of %s",
				viewsOption.Is(key), len(blocks), list(blockNames(blocks)))
		}
		for _, b := range found {
			if slices.Contains(picked, b) {
				return nil, fault.Usage.Errorf("%v names %s twice", viewsOption, b.name)
			}
			picked = append(picked, b)
		}
	}
	return picked, nil
}
