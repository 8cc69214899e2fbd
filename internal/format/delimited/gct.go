package delimited

import (
	"fmt"
	"iter"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// A GCT file has a line for its version, one for its sizes, and then a table with a row a feature.
// Version 1.2 has one column of descriptions. Version 1.3 says how many it has, and how many rows describe the samples.

func isGCT(sample [][]byte) bool {
	return len(sample) > 2 && slices.Contains([]string{"#1.2", "#1.3"}, string(trim(sample[0])))
}

// readGCT reads the table of a file that starts with the two given lines.
func readGCT(start [][]byte, all iter.Seq2[grid.Row, error], count int, options format.TableOptions) (format.Table, error) {
	var features, samples, textRows int
	descriptions := 1
	sizes := []any{&features, &samples}
	if string(trim(start[0])) == "#1.3" {
		sizes = append(sizes, &descriptions, &textRows)
	}
	if _, err := fmt.Sscan(string(start[1]), sizes...); err != nil || min(features, samples, descriptions, textRows) < 0 {
		return format.Table{}, format.Damaged("the second line of this GCT file should hold %d sizes, and is %.40q", len(sizes), start[1])
	}
	below := func(yield func(grid.Row, error) bool) {
		skipped := 0
		for row, err := range all {
			if err == nil && skipped < len(start) {
				skipped += min(len(row.Cells), 1)
			} else if !yield(row, err) {
				return
			}
		}
	}
	asked := options.Verbatim
	options.Header = format.WithHeader
	options.Verbatim = func(position int, name string) bool { return position == 0 || asked != nil && asked(position, name) }
	table, err := grid.Read(grid.Source{Rows: below, MaxRows: count, Unit: "line", Locale: grid.AssumePoint, TextRows: textRows}, options, format.NewBudget())
	if err != nil {
		return table, err
	}
	if rows, columns := table.Numbers.Rows+len(table.TextRows)-textRows, len(table.Columns)-1-descriptions; rows != features || columns != samples {
		return table, fault.Input.Errorf("the second line of this GCT file promises %d features of %d samples, and the table has %d of %d; correct the line, or copy the file again",
			features, samples, rows, columns)
	}
	table.HasIndex, table.SamplesInColumns = true, true
	for j := 1; j <= descriptions; j++ {
		table.Columns[j].Unusable = format.Descriptions
	}
	return table, nil
}
