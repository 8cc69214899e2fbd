package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// dropEmptySamples leaves out the samples that have no view. The others keep
// their row numbers as ids, so that results still line up with the input.
func (l *loader) dropEmptySamples() error {
	d := l.data
	empty := positions(d.Samples(), func(i int) bool { return d.viewsOf(i) == 0 })
	if empty == nil {
		return nil
	}
	kept := positions(d.Samples(), func(i int) bool { return d.viewsOf(i) > 0 })
	if kept == nil {
		return errors.New("no sample has a view: every row is all NA, or masked; check the input and --mask")
	}
	if d.IDs == nil {
		for i := range d.Samples() {
			d.IDs = append(d.IDs, strconv.Itoa(i+1))
		}
	}
	l.warn("left out %s with no view: %s", counted(len(empty), "sample"), examples(pick(d.IDs, empty)))
	d.IDs, d.Labels = pick(d.IDs, kept), pick(d.Labels, kept)
	for i := range d.Views {
		v := &d.Views[i]
		v.Values, v.Present = pickRows(v.Values, kept), pick(v.Present, kept)
		if !slices.Contains(v.Present, false) {
			v.Present = nil
		}
	}
	return nil
}

// fillGaps makes the NaN cells of view i read as the given means, or as their
// column's own mean if there are none, and counts them in a warning.
func (d *Data) fillGaps(i int, means []float32) {
	v := &d.Views[i]
	gaps := make([]int, v.Columns())
	total := 0
	for _, row := range v.entries() {
		for p, x := range row.values {
			if isNaN(x) {
				gaps[row.column(p)]++
				total++
			}
		}
	}
	if total == 0 {
		return
	}
	line := fmt.Sprintf("%s: filled %s with the column's mean", v.Name, counted(total, "NA cell"))
	if means != nil {
		line += " in the training data"
	} else {
		means = v.means()
		if j := slices.Index(gaps, v.Count()); j >= 0 {
			line += fmt.Sprintf(", or with 0 in a column that is all NA, such as column %s", v.feature(j))
		}
	}
	v.Values, v.fill = filled{v.Values, means}, means
	d.Warnings = append(d.Warnings, line)
}
