// Package tabletest lets the tests of the table readers state a whole table in one string.
package tabletest

import (
	"fmt"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// Describe writes a table's columns side by side, as in
//
//	*id=["a" "b"] x=[1.5 NaN] y=!line 3:oops
//
// A star marks an index, text is shown wherever it was kept, and a column of
// mostly numbers shows its first other cell.
func Describe(table format.Table) string {
	var parts []string
	for _, column := range table.Columns {
		part := ""
		if table.HasHeader {
			part = column.Name + "="
		}
		switch {
		case column.Text != nil:
			part += fmt.Sprintf("%q", column.Text)
		case column.MostlyNumbers:
			part += "!" + column.NonNumber.Place + ":" + column.NonNumber.Value
		default:
			values := make([]float32, table.Numbers.Rows)
			for i := range values {
				values[i] = table.Numbers.Row(i)[column.Number]
			}
			part += fmt.Sprint(values)
		}
		parts = append(parts, part)
	}
	if table.HasIndex {
		parts[0] = "*" + parts[0]
	}
	return strings.Join(parts, " ")
}
