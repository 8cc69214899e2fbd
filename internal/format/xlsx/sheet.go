package xlsx

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// storedRow holds a row's cells in one piece, with a zero byte, which XML cannot hold, between them.
type storedRow []byte

func readSheet(book *excelize.File, sheet string, options format.TableOptions, budget *format.Budget) (format.Table, error) {
	stored, width, err := storeRows(book, sheet, budget)
	if err != nil {
		return format.Table{}, err
	}
	// A sheet leaves out the empty cells at the end of a row: put them back.
	rows := func(yield func(grid.Row, error) bool) {
		cells := make([][]byte, width)
		for i, row := range stored {
			for j := range cells {
				cells[j], row, _ = bytes.Cut(row, []byte{0})
			}
			if !yield(grid.Row{Number: i + 1, Cells: cells}, nil) {
				return
			}
		}
	}
	return grid.Read(grid.Source{Rows: rows, MaxRows: len(stored), Unit: "row", Locale: grid.StoredPoint}, options, budget)
}

// formatProbeRows is how far to look for a cell whose format matters. Applying
// formats doubles the time, so a sheet that has none by then is read without.
const formatProbeRows = 50

// storeRows decodes the sheet's XML once, and returns its rows up to the last
// that is filled, and the length of the longest.
func storeRows(book *excelize.File, sheet string, budget *format.Budget) (stored []storedRow, width int, err error) {
	raw, err := book.Rows(sheet)
	if err != nil {
		return nil, 0, format.Damaged("%w", err)
	}
	defer raw.Close()
	formatted, err := book.Rows(sheet)
	if err != nil {
		return nil, 0, format.Damaged("%w", err)
	}
	defer formatted.Close()

	filled, formatsMatter := 0, false
	for raw.Next() {
		cells, err := raw.Columns(excelize.Options{RawCellValue: true})
		if err == nil && (formatsMatter || len(stored) < formatProbeRows) && formatted.Next() {
			var shown []string
			shown, err = formatted.Columns()
			formatsMatter = preferShown(cells, shown) || formatsMatter
		}
		if err != nil {
			return nil, 0, format.Damaged("row %d: %w", len(stored)+1, err)
		}
		for j, cell := range cells {
			cells[j] = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", ""))
		}
		row := storedRow(strings.Join(cells, "\x00"))
		if _, err := budget.Reserve(1, len(row)); err != nil {
			return nil, 0, err
		}
		if stored = append(stored, row); len(cells) > 0 {
			filled, width = len(stored), max(width, len(cells))
		}
	}
	if err := raw.Error(); err != nil {
		return nil, 0, format.Damaged("%w", err)
	}
	return stored[:filled], width, nil
}

// meaningfulFormat matches dates, times and ids padded with zeros, all of which
// are stored as plain numbers.
var meaningfulFormat = regexp.MustCompile(`\d[-/]\d+[-/]\d|\d\.\d+\.\d|\d:\d\d|\pL{3}-\d+$|\d[- ]\pL{3}[- ]\d|\d-\pL{3}$|^0\d+$`)

// preferShown replaces the cells whose format carries their meaning by what the
// sheet shows, and reports whether there were any. Other formats only round.
func preferShown(cells, shown []string) (replaced bool) {
	for j := range min(len(cells), len(shown)) {
		if shown[j] != cells[j] && meaningfulFormat.MatchString(shown[j]) {
			cells[j], replaced = shown[j], true
		}
	}
	return replaced
}
