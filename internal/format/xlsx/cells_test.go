package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/tabletest"
)

func TestNumberFormats(t *testing.T) {
	for _, c := range [][3]string{
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "44765", "2022-07-23"},
		{`yyyy"年"m"月"d"日"`, "44765", "2022-07-23"},
		{`YYYYMMDD`, "44765.5", "2022-07-23 12:00:00"},
		{`mmm;@`, "59", "1900-02-28"},
		{`m/d h:mm`, "61", "1900-03-01 00:00:00"},
		{`h:mm AM/PM`, "0.4375", "10:30:00"},
		{`mm:ss.0`, "0.000711805", "00:01:01.5"},
		{`[h]:mm`, "1.5", "36:00:00"},
		{`[mm]`, "-0.5", "-12:00:00"},
		{`00`, "0.7036", "0.7036"},
		{`000`, "7", "007"},
		{`000`, "12345", "12345"},
		{`000\-0000`, "12345", "001-2345"},
		{`0" days"`, "12", "12"},
		{`0.0\ \m\m`, "12", "12"},
		{`[Red]0.00E+00_s`, "12", "12"},
		{`[$USD] #,##0`, "12", "12"},
		{`General`, "12", "12"},
		{`yyyy`, "1e300", "1e300"},
	} {
		if got := parseFormat(c[0]).show(c[1], false); got != c[2] {
			t.Errorf("%s as %s is %s, want %s", c[1], c[0], got, c[2])
		}
	}
	if got := builtInFormat(14).show("1", true); got != "1904-01-02" {
		t.Errorf("day 1 from 1904 is %s", got)
	}
}

// readParts reads a workbook of one sheet, from the XML within the root of each part.
func readParts(t *testing.T, settings, sheet, shared, styles string) ([]format.Table, error) {
	t.Helper()
	link := func(kind, target string) string {
		return `<Relationship Id="` + kind + `" Type="x/` + kind + `" Target="` + target + `"/>`
	}
	parts := fstest.MapFS{}
	for name, text := range map[string]string{
		"_rels/.rels":            "<R>" + link("officeDocument", "/xl/book.xml") + "</R>",
		"xl/_rels/book.xml.rels": "<R>" + link("worksheet", "Sheet.xml") + link("sharedStrings", "text.xml") + link("styles", "styles.xml") + "</R>",
		"xl/book.xml":            `<workbook xmlns:r="r">` + settings + `<sheets><sheet name="s" r:id="worksheet"/></sheets></workbook>`,
		"xl/sheet.xml":           "<worksheet>" + sheet + "</worksheet>",
		"xl/text.xml":            "<sst>" + shared + "</sst>",
		"xl/styles.xml":          "<styleSheet>" + styles + "</styleSheet>",
	} {
		parts[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := errors.Join(archive.AddFS(parts), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return read(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), format.TableOptions{})
}

// sheetOf writes rows of cells that give no places. A cell is a word, a number, - for none, or =RESULT for a formula.
func sheetOf(rows string, merges ...string) string {
	text := "<sheetData>"
	for row := range strings.SplitSeq(rows, "|") {
		text += "<row>"
		for _, cell := range strings.Fields(row) {
			switch {
			case cell == "-":
				text += "<c/>"
			case cell[0] == '=':
				text += "<c><f>A1</f><v>" + cell[1:] + "</v></c>"
			case cell[0] <= '9':
				text += "<c><v>" + cell + "</v></c>"
			case cell[0] == '<':
				text += strings.ReplaceAll(cell, "~", " ")
			default:
				text += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
			}
		}
		text += "</row>"
	}
	text += "</sheetData><mergeCells>"
	for _, reference := range merges {
		text += `<mergeCell ref="` + reference + `"/>`
	}
	return text + "</mergeCells>"
}

const (
	awaitsCalculation = `<calcPr fullCalcOnLoad="1"/>`
	sharedStrings     = `<si><r><t>a_x0020_</t></r><r><t>b</t></r><rPh><t>sound</t></rPh></si>`
)

var sheets = []struct{ settings, sheet, want string }{
	{"", sheetOf("id x y|a 1 2|b - 3|c 4 9", "B2:B3", "B4:C4"), `id=["a" "b" "c"] x=[1 1 4] y=[2 3 4]`},
	{"", sheetOf("Results|id x y|a 1 2|b 3 4", "A1:C1"), `id=["a" "b"] x=[1 3] y=[2 4]`},
	{"", sheetOf("class|A||B", "A2:A3", "A4:A5"), `class=["A" "A" "B" "B"]`},
	{"", sheetOf("id x|a 1|b 2", "A1:B3", "A1:B3"), "merged ranges overlap"},
	{"", sheetOf("id x|a =0|b =0"), `id=["a" "b"] x=[0 0]`},
	{"", sheetOf("id x|a 1|b 2|c ="), "the formula in B4 was never calculated"},
	{"", sheetOf("id x|a 1|b 2|Total ="), `id=["a" "b"] x=[1 2]`},
	{"", sheetOf(`id x|a 1|b <c~t="str"><f/><v/></c>`), `id=["a" "b"] x=[1 NaN]`},
	{awaitsCalculation, sheetOf("id x y|a =5 =0|b =0 =0"), "the formula in C2 was never calculated"},
	{awaitsCalculation, sheetOf("id x|a =0|b =5"), `id=["a" "b"] x=[0 5]`},
	{"", sheetOf(`id x|<c~t="s"><v>0</v></c> <c~t="b"><v>1</v></c>|c <c~t="e"><v>#N/A</v></c>`), `id=["a b" "c"] x=[1 NaN]`},
	{"", sheetOf(`id x|<c~t="s"><v>1</v></c>`), `string "1" of 1`},
	{"", sheetOf(`id x|<c~r="B2"/> <c~r="A2"/>`), "cell A2 follows cell B2"},
	{"", `<sheetData><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>`, "reach to XFD1048576, past the limit"},
}

func TestMergesFormulasAndCellTypes(t *testing.T) {
	for _, c := range sheets {
		tables, err := readParts(t, c.settings, c.sheet, sharedStrings, "")
		for _, table := range tables {
			for _, column := range table.Columns {
				err = cmp.Or(err, column.Problem)
			}
		}
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		} else if err == nil && tabletest.Describe(tables[0]) != c.want {
			t.Errorf("got %s, want %s", tabletest.Describe(tables[0]), c.want)
		}
	}
}

func checkWhole(t *testing.T, tables []format.Table, err error) {
	t.Helper()
	if err != nil && strings.Contains(err.Error(), "\n") {
		t.Errorf("the error %q is not one line", err)
	}
	for _, table := range tables {
		for _, column := range table.Columns {
			if column.Number >= table.Numbers.Cols || column.Text != nil && len(column.Text) != table.Numbers.Rows {
				t.Errorf("%+v does not fit its table", column)
			}
		}
	}
}

// FuzzParts changes the XML, which a change to the zip file hardly ever reaches.
func FuzzParts(f *testing.F) {
	for _, c := range sheets {
		f.Add(c.settings, strings.Replace(c.sheet, "<c><v>", `<c s="1"><v>`, 1), sharedStrings,
			`<numFmts><numFmt numFmtId="164" formatCode="yy-m h"/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs>`)
	}
	f.Fuzz(func(t *testing.T, settings, sheet, shared, styles string) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
		tables, err := readParts(t, settings, sheet, shared, styles)
		checkWhole(t, tables, err)
	})
}

func FuzzRead(f *testing.F) {
	content, err := os.ReadFile("testdata/book.xlsx")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(content)
	f.Fuzz(func(t *testing.T, content []byte) {
		tables, err := read(bytes.NewReader(content), int64(len(content)), format.TableOptions{})
		checkWhole(t, tables, err)
	})
}
