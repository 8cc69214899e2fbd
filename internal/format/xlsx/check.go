package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/facetclust/facet/internal/format"
)

// checkXML refuses a workbook whose cells are in broken XML, which excelize
// reads up to the fault without an error.
func checkXML(file *os.File, book *excelize.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return format.Damaged("%w", err)
	}
	for _, part := range archive.File {
		name := strings.ToLower(part.Name)
		if isSheet, _ := path.Match("xl/worksheets/*.xml", name); isSheet || name == "xl/sharedstrings.xml" {
			if err := parseToEnd(part, book); err != nil {
				return format.Damaged("%s: %w", part.Name, err)
			}
		}
	}
	return nil
}

func parseToEnd(part *zip.File, book *excelize.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = book.CharsetReader
	for err == nil {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
