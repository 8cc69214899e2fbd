// Package xlsx reads Excel workbooks, a table a sheet.
package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/xuri/excelize/v2"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// maxUnzipped bounds a workbook's XML. It is room for some 50 million cells.
const maxUnzipped = 2 << 30

// Read returns a table for each sheet that is visible and has data.
func Read(path string, options format.TableOptions) ([]format.Table, error) {
	return format.ReadTables(path, func(file *os.File) ([]format.Table, error) {
		book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxUnzipped})
		if err != nil {
			return nil, fmt.Errorf("cannot open the workbook (%w); save it as .xlsx without a password, or as CSV", err)
		}
		// The check parses the sheets a second time, so it runs beside the reading.
		damage := make(chan error)
		go func() { damage <- checkXML(file, book) }()
		tables, err := readBook(book, options)
		return tables, cmp.Or(<-damage, err, book.Close())
	})
}

func readBook(book *excelize.File, options format.TableOptions) ([]format.Table, error) {
	var tables []format.Table
	var notes []string
	budget := format.NewBudget()
	for _, sheet := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(sheet); err == nil && !visible {
			notes = append(notes, fmt.Sprintf("left out the hidden sheet %q", sheet))
			continue
		}
		table, err := readSheet(book, sheet, options, budget)
		if errors.Is(err, grid.ErrEmpty) {
			notes = append(notes, fmt.Sprintf("left out the sheet %q, which has no rows of data", sheet))
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet, err)
		}
		table.Sheet = sheet
		tables = append(tables, table)
	}
	if len(tables) == 0 {
		return nil, grid.ErrEmpty
	}
	tables[0].Notes = append(notes, tables[0].Notes...)
	return tables, nil
}
