package xlsx

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// book is a workbook, with what its sheets share.
type book struct {
	archive
	budget *format.Budget
	sheets []sheetEntry
	// strings holds the text that cells refer to by number, and formats the number format of each style.
	strings []string
	formats []numberFormat
	// from1904 says that days count from 1904, and not from 1900.
	from1904 bool
	// awaitsCalculation says that the writer left the formulas for Excel to calculate.
	awaitsCalculation bool
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

func openBook(file io.ReaderAt, size int64) (b *book, err error) {
	b = &book{budget: format.NewBudget()}
	if b.archive, err = openArchive(file, size, b.budget); err != nil {
		return nil, err
	}
	roots, err := b.links("")
	main := slices.IndexFunc(roots, func(l link) bool { return l.kind == "officeDocument" })
	if err != nil || main < 0 || !strings.HasSuffix(partKey(roots[main].part), ".xml") {
		return nil, notAWorkbook("this zip file is something else")
	}
	links, err := b.links(roots[main].part)
	if err != nil {
		return nil, err
	}
	parts := make(map[string]string)
	for _, l := range links {
		switch parts[l.id] = l.part; {
		case l.kind == "sharedStrings" && b.strings == nil:
			err = b.walk(l.part, b.addString)
		case l.kind == "styles" && b.formats == nil:
			err = b.readStyles(l.part)
		}
		if err != nil {
			return nil, err
		}
	}
	return b, b.readContents(roots[main].part, parts)
}

// readContents reads the list of sheets, whose parts are given by the ids of their links.
func (b *book) readContents(part string, parts map[string]string) error {
	var contents struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.decode(part, &contents); err != nil {
		return err
	}
	b.from1904, b.awaitsCalculation = contents.Properties.From1904, contents.Calculation.OnLoad
	for _, sheet := range contents.Sheets {
		b.sheets = append(b.sheets, sheetEntry{sheet.Name, parts[sheet.Link], sheet.State != "" && sheet.State != "visible"})
	}
	return nil
}

func (b *book) addString(d *xml.Decoder, element xml.StartElement) error {
	if element.Name.Local != "si" {
		return nil
	}
	var text richText
	if err := d.DecodeElement(&text, &element); err != nil {
		return err
	}
	const header = 16
	whole := text.String()
	b.strings = append(b.strings, whole)
	_, err := b.budget.Reserve(1, header+len(whole))
	return err
}

func (b *book) readStyles(part string) error {
	var styles struct {
		Custom []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			Format int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	if err := b.decode(part, &styles); err != nil {
		return err
	}
	custom := make(map[int]numberFormat)
	for _, f := range styles.Custom {
		custom[f.ID] = parseFormat(f.Code)
	}
	b.formats = make([]numberFormat, len(styles.Cells))
	for i, style := range styles.Cells {
		var isCustom bool
		if b.formats[i], isCustom = custom[style.Format]; !isCustom {
			b.formats[i] = builtInFormat(style.Format)
		}
	}
	return nil
}
