package kernel

import "slices"

// axis is one of a product's three dimensions, and the lines along it that matter.
type axis struct {
	size   int
	pruned bool
	// If pruned is set, or after list, kept lists the lines, and masks has a bit for each. At least one is kept.
	kept  []int32
	masks []uint16
}

// list fills kept and masks, if nothing is pruned.
func (a *axis) list() {
	if !a.pruned {
		a.keep(func(int) bool { return true })
	}
}

func (a *axis) keep(matters func(line int) bool) {
	a.kept, a.masks = slices.Grow(a.kept[:0], a.size), zeroed(a.masks, ceilDiv(a.size, maskCols))
	for line := range a.size {
		if matters(line) {
			a.kept = append(a.kept, int32(line))
			a.masks[line/maskCols] |= 1 << (line % maskCols)
		}
	}
	a.pruned = len(a.kept) < a.size
}

// masksOf appends the masks of some of the kept lines, and returns the line at which they start.
func (a *axis) masksOf(from, count int, masks []uint16) (int, []uint16) {
	first, last := int(a.kept[from]), int(a.kept[from+count-1])
	masks = append(masks, a.masks[first/maskCols:last/maskCols+1]...)
	masks[0] &= 0xffff << (first % maskCols)
	masks[len(masks)-1] &= 0xffff >> (maskCols - 1 - last%maskCols)
	return first - first%maskCols, masks
}

func (a *axis) count() int {
	if a.pruned {
		return len(a.kept)
	}
	return a.size
}

func (a *axis) share() float64 { return float64(a.count()) / float64(a.size) }

// survey finds the lines that matter. Only columns are searched, since those are the units.
func (r *pruner) survey(p *Product, densityA, densityB float64) {
	// A matrix that is nearly full has too few columns of zeros to be worth the search.
	const full = 0.9
	r.rows.size, r.cols.size, r.depth.size, r.ofA = p.C.Rows, p.C.Cols, p.A.Cols, &r.depth
	if p.TransA {
		r.depth.size, r.ofA = p.A.Rows, &r.rows
	}
	r.rows.pruned, r.cols.pruned, r.depth.pruned, r.bSurveyed = false, false, false, false
	if r.set.prune == nil {
		return
	}
	// With a bias, a line of zeros in an operand does not give one in C.
	if densityA < full && (!p.TransA || p.Bias == nil) {
		r.keepColumns(r.ofA, p.A)
	}
	switch {
	case p.Bias != nil:
	case densityB < full && !p.TransB:
		r.keepColumns(&r.cols, p.B)
		r.bSurveyed = true
	case p.Mask.Data != nil:
		r.keepColumns(&r.cols, p.Mask)
	}
}

// surveyCols is the width of a task of the survey.
const surveyCols = 256

// keepColumns prunes an axis to the columns of m that are not all zeros.
func (r *pruner) keepColumns(a *axis, m Matrix) {
	r.surveyed, r.seen = m, zeroed(r.seen, m.Cols)
	r.pool.Run(ceilDiv(m.Cols, surveyCols), r.surveyJob)
	a.keep(func(col int) bool { return col == 0 || r.seen[col] != 0 })
}

func (r *pruner) surveyStrip(strip, _ int) {
	const rowsBetweenChecks = 32
	from := strip * surveyCols
	seen := r.seen[from:min(from+surveyCols, len(r.seen))]
	for i := range r.surveyed.Rows {
		if i%rowsBetweenChecks == 0 && fewZeros(seen) {
			for col := range seen {
				seen[col] = 1 // Keeping the last few costs less than searching on.
			}
			return
		}
		r.set.prune.or(seen, r.surveyed.Row(i)[from:])
	}
}

func fewZeros(values []float32) bool {
	allowed := len(values) / 32
	for _, x := range values {
		if x == 0 {
			if allowed--; allowed < 0 {
				return false
			}
		}
	}
	return true
}

// zeroed returns n zeros, in s's memory if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
