package xlsx

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The size of a sheet.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// place is a cell's row and column, from 0.
type place struct{ row, column int }

// parsePlace reads a reference such as AB12.
func parsePlace(reference string) (place, error) {
	column, digits := 0, strings.ToUpper(reference)
	for digits != "" && 'A' <= digits[0] && digits[0] <= 'Z' && column <= maxColumns {
		column, digits = 26*column+int(digits[0]-'A')+1, digits[1:]
	}
	row, err := strconv.Atoi(digits)
	if err != nil || row < 1 || row > maxRows || column < 1 || column > maxColumns {
		return place{}, fmt.Errorf("%.20q is not a cell of a sheet", reference)
	}
	return place{row - 1, column - 1}, nil
}

func (p place) String() string {
	letters := ""
	for n := p.column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(p.row+1)
}

// cell is the element c of a sheet.
type cell struct {
	Reference string    `xml:"r,attr"`
	Style     uint      `xml:"s,attr"`
	Type      string    `xml:"t,attr"`
	Formula   *struct{} `xml:"f"`
	Value     *string   `xml:"v"`
	Inline    *richText `xml:"is"`
}

// richText is plain, or in runs of different fonts.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Plain + strings.Join(t.Runs, "")) }

// escape stands for a character that XML cannot hold.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escape.ReplaceAllStringFunc(text, func(escaped string) string {
			code, _ := strconv.ParseUint(escaped[2:6], 16, 16)
			return strings.Trim(string(rune(code)), "\x00")
		})
	}
	return strings.TrimSpace(text)
}

// lacksResult reports whether the cell is a formula that was saved without its result. Only text can be empty.
func (c cell) lacksResult() bool {
	return c.Formula != nil && c.Inline == nil && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

// text returns a cell as a CSV file would have it.
func (b *book) text(c cell) (string, error) {
	if c.Inline != nil {
		return c.Inline.String(), nil
	}
	if c.Value == nil || *c.Value == "" {
		return "", nil
	}
	value := unescape(*c.Value)
	switch c.Type {
	case "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(b.strings) {
			return "", fmt.Errorf("a cell refers to string %.20q of %d", value, len(b.strings))
		}
		return b.strings[i], nil
	case "b":
		truth, err := strconv.ParseBool(value)
		return strings.ToUpper(strconv.FormatBool(truth)), err
	case "d":
		return strings.Replace(strings.TrimSuffix(value, "Z"), "T", " ", 1), nil
	case "", "n":
		if c.Style < uint(len(b.formats)) {
			return b.formats[c.Style].show(value, b.from1904), nil
		}
	}
	return value, nil
}

// attribute returns an element's attribute, or "".
func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
