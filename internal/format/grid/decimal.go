package grid

import "fmt"

// Locale is what the kind of file says about its decimal mark.
type Locale int

const (
	// AnyMark is for a file that says nothing, so that 1.234 alone is ambiguous.
	AnyMark Locale = iota
	// LikelyPoint takes 1.234 for a fraction, unless its column also has whole numbers.
	LikelyPoint
	// AssumePoint takes 1.234 for a fraction, unless other numbers have decimal commas.
	AssumePoint
	// OnlyPoint is for a file that stores its numbers itself: a cell with a comma is text.
	OnlyPoint
)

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
			return fmt.Errorf("%s: %q may be a fraction or a number of thousands, and no other number tells which; "+
				"name the decimal mark with --decimal point or --decimal comma", c.doubt.Place, c.doubt.Value)
		}
	}
	return nil
}
