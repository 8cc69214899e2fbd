package matlab

import (
	"strings"
	"unicode/utf16"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// charArray makes a string of each row of a column-major character array,
// without the blanks that pad the rows to one length.
func charArray[Unit any](budget *format.Budget, shape []int, units []Unit, decode func([]Unit) string) (array, error) {
	if len(shape) > 2 {
		return skipped("character array of more than two dimensions", shape), nil
	}
	text := array{Variable: format.Variable{Shape: shape, Text: []string{}}}
	if len(units) == 0 {
		return text, nil
	}
	rows, cols, err := packed.Flatten(shape)
	if err != nil {
		return array{}, err
	}
	if len(units) != rows*cols {
		return array{}, format.Damaged("%d characters do not fill a %d×%d array", len(units), rows, cols)
	}
	const stringHeader, bytesPerUnit = 16, 8 // for the reordered copy and for the string
	if _, err := budget.Reserve(stringHeader+bytesPerUnit*cols, rows); err != nil {
		return array{}, err
	}
	units = packed.Reorder(units, shape)
	text.Text = make([]string, rows)
	for i := range text.Text {
		text.Text[i] = strings.TrimRight(decode(units[i*cols:][:cols]), " \x00")
	}
	return text, nil
}

func fromUTF8(units []byte) string    { return string(units) }
func fromUTF16(units []uint16) string { return string(utf16.Decode(units)) }
func fromRunes(units []rune) string   { return string(units) }
