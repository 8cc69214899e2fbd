package xlsx

import (
	"bytes"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// uncalculated, followed by the cell's place, stands in for a result that the file lacks. Whether
// that matters is known only once the table is laid out: it does not in a title or a row of totals.
const uncalculated = "=?"

// result returns the text of the formula that was read last.
func (s *sheet) result(c cell, text string) string {
	switch at := s.last; {
	case c.lacksResult():
		return uncalculated + at.String()
	case s.awaitsCalculation && c.Value != nil && *c.Value == "0":
		s.zeros[at.row] = append(s.zeros[at.row], at.column)
	default:
		s.calculated[at.column] = true
	}
	return text
}

// markPlaceholders finds the zeros that programs such as XlsxWriter save in place of results.
// They are the formulas, in a workbook that awaits calculation, of a column with no other result.
func (s *sheet) markPlaceholders() {
	cells := make([][]byte, s.width)
	for row, columns := range s.zeros {
		s.rows[row].split(cells)
		for _, column := range columns {
			if !s.calculated[column] {
				cells[column] = []byte(uncalculated + place{row, column}.String())
			}
		}
		s.rows[row] = bytes.Join(cells, []byte{0})
	}
}

// markUncalculated gives a problem to each column that has a formula without a result. One in a heading spoils the table.
func markUncalculated(table *format.Table) error {
	for j, column := range table.Columns {
		headings := []string{column.Name}
		for _, row := range table.TextRows {
			headings = append(headings, row[j])
		}
		if err := findUncalculated(headings...); err != nil {
			return err
		}
		problem := findUncalculated(column.Text...)
		if problem == nil && column.NonNumber != nil {
			problem = findUncalculated(column.NonNumber.Value)
		}
		if problem != nil {
			table.Columns[j] = format.Column{Name: column.Name, Number: -1, Problem: problem}
		}
	}
	// The row names cannot be left out as a column can.
	if table.HasIndex {
		return table.Columns[0].Problem
	}
	return nil
}

func findUncalculated(cells ...string) error {
	i := slices.IndexFunc(cells, isUncalculated)
	if i < 0 {
		return nil
	}
	return fault.Input.Errorf("the formula in %s was never calculated, so the file lacks its value; "+
		"recalculate and save the workbook in Excel or LibreOffice", cells[i][len(uncalculated):])
}

func isUncalculated(cell string) bool {
	reference, marked := strings.CutPrefix(cell, uncalculated)
	if !marked {
		return false
	}
	_, err := parsePlace(reference)
	return err == nil
}
