package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// Formats lists the formats that Write takes.
func Formats() []string { return []string{"markdown", "csv", "latex"} }

// Write writes the table in one of Formats, with scores in percent. Names stay text in each.
func (t *Table) Write(w io.Writer, kind string) (err error) {
	switch kind {
	case "markdown":
		_, err = io.WriteString(w, t.markdown())
	case "csv":
		err = csv.NewWriter(w).WriteAll(t.cells(t.programColumns(), format.EscapeFormula))
	case "latex":
		_, err = io.WriteString(w, t.latex())
	default:
		err = fault.Usage.Errorf("a table can be markdown, csv or latex, not %q", kind)
	}
	return err
}

// cells returns the titles, and then the rows.
func (t *Table) cells(columns []column, escape func(string) string) [][]string {
	lines := make([][]string, 1+len(t.Rows))
	for _, c := range columns {
		lines[0] = append(lines[0], escape(c.title))
		for i, row := range t.Rows {
			lines[1+i] = append(lines[1+i], escape(c.cell(row)))
		}
	}
	return lines
}

// padded is cells, lined up so that the source is easy to read too.
func (t *Table) padded(columns []column, escape func(string) string) [][]string {
	lines := t.cells(columns, escape)
	for j, c := range columns {
		width := 3
		for _, line := range lines {
			width = max(width, utf8.RuneCountInString(line[j]))
		}
		if !c.number {
			width = -width
		}
		for _, line := range lines {
			line[j] = fmt.Sprintf("%*s", width, line[j])
		}
	}
	return lines
}

var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$]")

func (t *Table) markdown() string {
	columns := t.readerColumns()
	var text strings.Builder
	for i, line := range t.padded(columns, func(cell string) string { return markdownSyntax.ReplaceAllString(cell, `\$0`) }) {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(line, " | "))
		if i > 0 {
			continue
		}
		for j, title := range line {
			end := "-"
			if columns[j].number {
				end = ":"
			}
			text.WriteString("|" + strings.Repeat("-", utf8.RuneCountInString(title)+1) + end)
		}
		text.WriteString("|\n")
	}
	return text.String()
}
