package load

import (
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// setMasksAside takes out of a.numeric the matrices of zeros and ones that have
// a column for each view. Whether one really is a mask is settled once the
// views are oriented.
func (l *loader) setMasksAside(a *arrays) []*block {
	if a.mask != nil {
		return []*block{a.mask}
	}
	cells, loose := a.cells()
	masks := filter(loose, func(m *block) bool {
		views, n := min(m.length(Rows), m.width(Rows)), max(m.length(Rows), m.width(Rows))
		if views > format.MaxViews || m.shape != nil || l.wants(m) || !isBinary(m.values) {
			return false
		}
		others := filter(loose, func(b *block) bool { return b != m && b.fits(n) })
		return len(others) == views || means(m.variable, maskName) && len(others) > views ||
			slices.ContainsFunc(cells, func(cell []*block) bool { return len(cell) == views && cell[0].fits(n) })
	})
	a.numeric = filter(a.numeric, func(b *block) bool { return !slices.Contains(masks, b) })
	if l.Mask == none {
		a.others = append(a.others, blockNames(masks)...)
		return nil
	}
	return masks
}

func isBinary(m matrix.Source) bool {
	for _, row := range arrange.Rows(m, nil) {
		if !every(row.Values, func(x float32) bool { return x == 0 || x == 1 }) {
			return false
		}
	}
	return true
}

// applyMasks marks the samples that each view lacks: those that a mask leaves
// out, and those whose row is all NA.
func (l *loader) applyMasks() error {
	for i, b := range l.blocks {
		if len(b.masks) > 0 && !slices.ContainsFunc(l.blocks[:i], b.inSameFile) {
			if err := l.applyMask(filter(l.blocks, b.inSameFile)); err != nil {
				return err
			}
		}
	}
	for _, b := range l.blocks {
		l.markEmptyRows(b)
	}
	return nil
}

// applyMask applies the mask of one file to its views.
func (l *loader) applyMask(views []*block) error {
	candidates := prefer(views[0].masks, func(m *block) bool { return means(m.variable, maskName) })
	mask, n := candidates[0], views[0].length(Rows)
	if len(candidates) > 1 {
		return fault.Input.Errorf("%s: %s could each say which samples have which view: choose one with %v, or use %v",
			mask.path, list(blockNames(candidates)), maskOption, maskOption.Is(none))
	}
	if at := slices.IndexFunc(views, func(b *block) bool { return b.length(Rows) != n }); at >= 0 {
		return fault.Input.Errorf("%s has %d samples but %s has %d: give every view a row for every sample", views[0].origin, n, views[at].origin, views[at].length(Rows))
	}
	if mask.length(Rows) != n && mask.length(Columns) == n {
		if err := mask.turn(); err != nil {
			return err
		}
	}
	lastColumn := slices.Max(collect(views, func(b *block) int { return b.maskColumn }))
	if mask.length(Rows) != n || mask.width(Rows) <= lastColumn || !isBinary(mask.values) {
		return fault.Input.Errorf("%s: %v is not a mask, which has a 0 or 1 for each of the %d samples and each view: name another with %v",
			mask.path, mask, n, maskOption)
	}

	// The rows that a mask leaves out are usually blank, which shows what its ones mean.
	tally := tallyMask(mask, views)
	var hides float32
	meaning := "has"
	if tally.rows[0] > 0 && tally.blank[1] == tally.rows[1] || tally.rows[1] == 0 {
		hides, meaning = 1, "lacks"
	}
	if hidesValues := hides == 0 && tally.blank[0] < tally.rows[0]; hidesValues && l.Mask == "" {
		if !means(mask.variable, maskName) {
			return fault.Input.Errorf("%s: %v could be a view, or say which samples have which view: use %v, %v, or name it in %v",
				mask.path, mask, maskOption.Is(mask.variable), maskOption.Is(none), viewsOption)
		}
		if tally.allNaN > 0 {
			l.warn("%s: rows of NaN mark the missing views, and %s, which disagrees with them, is left out; to apply it too, use --mask %[2]s",
				mask.path, mask.variable)
			return nil
		}
	}
	flags := make([]float32, mask.width(Rows))
	for _, b := range views {
		b.present = make([]bool, n)
		for i := range n {
			mask.values.CopyRow(flags, i)
			b.present[i] = flags[b.maskColumn] != hides
		}
	}
	l.decide("%s: %s is the mask, 1 where a sample %s a view", mask.path, mask.variable, meaning)
	return nil
}

// maskTally counts the rows of some views by their flag in a mask, 0 or 1.
type maskTally struct {
	// blank rows have only zeros and NaN.
	rows, blank [2]int
	allNaN      int
}

func tallyMask(mask *block, views []*block) (tally maskTally) {
	flags := make([]float32, mask.width(Rows))
	for _, b := range views {
		for i, row := range arrange.Rows(b.values, nil) {
			mask.values.CopyRow(flags, i)
			flag := int(flags[b.maskColumn])
			tally.rows[flag]++
			if every(row.Values, func(x float32) bool { return x == 0 || isNaN(x) }) {
				tally.blank[flag]++
			}
			if row.AllNaN(b.width(Rows)) {
				tally.allNaN++
			}
		}
	}
	return tally
}

// markEmptyRows makes a row that is all NA a missing view.
func (l *loader) markEmptyRows(b *block) {
	masked := b.present != nil
	n, width := b.values.Dims()
	if !masked {
		b.present = slices.Repeat([]bool{true}, n)
	}
	empty, zero := 0, 0
	for i, row := range arrange.Rows(b.values, b.present) {
		switch {
		case row.AllNaN(width):
			b.present[i] = false
			empty++
		case every(row.Values, func(x float32) bool { return x == 0 }):
			zero++
		}
	}
	if empty > 0 {
		l.decide("%s: missing for %s whose values are all NA", b.origin, counted(empty, "sample"))
	}
	// Benchmarks often store a missing view as zeros, but a few empty rows are normal in counts.
	if !masked && b.variable != "" && len(l.Expect) == 0 && width >= 10 && 10*zero >= n {
		l.warn("%s: %d of %d samples are all zeros, and count as present; if they lack this view, use --mask or save them as NaN",
			b.origin, zero, n)
	}
}
