package delimited

import (
	"bytes"
	"iter"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// maxRowLines bounds the line breaks within quotes, so that a stray quote is reported where it is.
const maxRowLines = 100

// rows splits lines into cells. Unlike encoding/csv it allocates nothing for a
// row, for garbage would let the heap grow to twice the size of the matrix.
func rows(lines iter.Seq2[[]byte, error], separator byte) iter.Seq2[grid.Row, error] {
	return func(yield func(grid.Row, error) bool) {
		splitter := fieldSplitter{separator: separator}
		var unfinished []byte
		number, start := 0, 0
		for line, err := range lines {
			if err != nil {
				yield(grid.Row{}, err)
				return
			}
			if number++; len(unfinished) == 0 {
				start = number
			} else {
				unfinished = append(append(unfinished, '\n'), line...)
				line = unfinished
			}
			cells, closed := splitter.split(line)
			switch {
			case len(cells) > maxFields:
				yield(grid.Row{}, fault.Limit.Errorf("line %d is past the limit of %d fields; save a subset", start, maxFields))
				return
			case closed:
				if !yield(grid.Row{Number: start, Cells: cells}, nil) {
					return
				}
				unfinished = unfinished[:0]
			case number == start:
				unfinished = append(unfinished, line...)
			}
			if number-start >= maxRowLines {
				break
			}
		}
		if len(unfinished) > 0 {
			yield(grid.Row{}, fault.Input.Errorf("line %d opens a quote that is not closed; close or remove it", start))
		}
	}
}

// maxFields is enough for a table with its samples in columns.
const maxFields = format.MaxSamples + 1

// fieldSplitter splits rows at a separator. A space stands for any run of spaces and tabs.
type fieldSplitter struct {
	separator byte
	cells     [][]byte
	unescaped []byte
}

// split returns the cells of a row, which are valid until the next call, and
// whether all of its quotes are closed.
func (s *fieldSplitter) split(row []byte) (cells [][]byte, closed bool) {
	s.cells, s.unescaped = s.cells[:0], s.unescaped[:0]
	// A line of spaces is an empty line, but a line of tabs may be empty cells.
	if s.separator == ' ' || len(s.skipPadding(row)) == 0 {
		row = trim(row)
	}
	for more := len(row) > 0; more && len(s.cells) <= maxFields; {
		row = s.skipPadding(row)
		var cell []byte
		var end int
		if len(row) > 0 && row[0] == '"' {
			if cell, end, closed = s.quoted(row); !closed {
				return nil, false
			}
		} else {
			end = s.fieldEnd(row)
			cell = row[:end]
		}
		s.cells = append(s.cells, trim(cell))
		if more = end < len(row); more {
			row = row[end+1:]
		}
	}
	return s.cells, true
}

func (s *fieldSplitter) skipPadding(row []byte) []byte {
	for len(row) > 0 && (row[0] == ' ' || row[0] == '\t' && s.separator != '\t') {
		row = row[1:]
	}
	return row
}

// fieldEnd returns the position of the next separator, or else the row's length.
func (s *fieldSplitter) fieldEnd(row []byte) int {
	end := bytes.IndexByte(row, s.separator)
	if end < 0 {
		end = len(row)
	}
	if s.separator == ' ' {
		if tab := bytes.IndexByte(row[:end], '\t'); tab >= 0 {
			return tab
		}
	}
	return end
}

// quoted reads the field at the start of row, which opens with a quote.
func (s *fieldSplitter) quoted(row []byte) (cell []byte, end int, closed bool) {
	start := len(s.unescaped)
	for end = 1; ; end++ {
		length := bytes.IndexByte(row[end:], '"')
		if length < 0 {
			return nil, 0, false
		}
		s.unescaped = append(s.unescaped, row[end:end+length]...)
		if end += length + 1; end == len(row) || row[end] != '"' {
			break
		}
		s.unescaped = append(s.unescaped, '"')
	}
	after := row[end : end+s.fieldEnd(row[end:])]
	end += len(after)
	if len(trim(after)) > 0 {
		// The quotes are part of the text, as in: "Best" run. But text that runs
		// over lines to such a quote has swallowed rows.
		return row[:end], end, !bytes.ContainsRune(row[:end], '\n')
	}
	return s.unescaped[start:], end, true
}

// trim is bytes.TrimSpace, with the usual case inlined.
func trim(cell []byte) []byte {
	if n := len(cell); n > 0 && cell[0]-'!' < 94 && cell[n-1]-'!' < 94 {
		return cell
	}
	return bytes.TrimSpace(cell)
}
