package grid

import (
	"bytes"

	"github.com/facetclust/facet/fault"
)

// Locale is what the kind of file says about its decimal mark.
type Locale int

const (
	// AnyMark is for a file that says nothing, so that 1.234 alone is ambiguous.
	AnyMark Locale = iota
	// LikelyPoint takes 1.234 for a fraction, unless its column also has whole numbers.
	LikelyPoint
	// AssumePoint takes 1.234 for a fraction, unless other numbers have decimal commas.
	AssumePoint
	// StoredPoint is for a sheet. Its own numbers have a point, and say nothing
	// of the mark of those that were typed as text.
	StoredPoint
)

// parseStored is parseCell for the locale StoredPoint.
func parseStored(cell []byte, mark byte) (value float32, k kind, ok bool) {
	if bytes.ContainsRune(cell, ',') {
		return parseCell(cell, mark)
	}
	value, k, ok = parseCell(cell, '.')
	if k == doubtPoint && mark == ',' {
		return 0, k, false // it may be stored as a fraction or typed as thousands
	}
	return value, min(k, whole), ok
}

// provenMark returns the decimal mark that most numbers need, or 0 if none needs one.
func provenMark(columns []column) byte {
	points, commas := 0, 0
	for i := range columns {
		if c := &columns[i]; !c.mostlyWords() {
			points += int(c.kinds[byPoint])
			commas += int(c.kinds[byComma])
		}
	}
	switch {
	case commas > points:
		return ','
	case points > 0:
		return '.'
	}
	return 0
}

// checkMark refuses a table whose numbers depend on a decimal mark that nothing settles.
func (f *filler) checkMark() error {
	if f.markIsFixed || provenMark(f.columns) != 0 {
		return nil
	}
	for i := range f.columns {
		c := &f.columns[i]
		if c.doubt == nil || c.mostlyWords() {
			continue
		}
		pointIsSafe := f.source.Locale == AssumePoint || f.source.Locale == LikelyPoint && c.kinds[whole] == 0
		if c.kinds[doubtComma] > 0 || !pointIsSafe {
			return fault.Input.Errorf("%s: %q may be a fraction or a number of thousands, and no other number tells which; "+
				"name the decimal mark with %v or %v", c.doubt.Place, c.doubt.Value, decimalOption.Is("point"), decimalOption.Is("comma"))
		}
	}
	return nil
}
