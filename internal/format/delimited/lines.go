package delimited

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"golang.org/x/text/encoding"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// maxLineBytes holds a million features at full precision.
const maxLineBytes = 64 << 20

// lines yields the lines of the file from its start. A line is valid until the next one.
func lines(file io.ReaderAt, from encoding.Encoding) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		text, err := open(file, from)
		if err != nil {
			yield(nil, err)
			return
		}
		scanner := bufio.NewScanner(text)
		scanner.Buffer(make([]byte, bufferSize), maxLineBytes)
		scanner.Split(new(lineSplitter).split)
		number := 1
		for ; scanner.Scan(); number++ {
			if !yield(scanner.Bytes(), nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, fault.Limit.Errorf("line %d is past the limit of %d MB; check that the file is a table", number, maxLineBytes>>20))
		} else if err != nil {
			yield(nil, format.Damaged("near line %d: %w", number, err))
		}
	}
}

// lineSplitter ends a line at LF, CRLF or a lone CR.
type lineSplitter struct {
	// searched is how much of an unfinished line is known to have no end, which
	// keeps the time for a long line linear.
	searched int
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	rest := data[s.searched:]
	if lf := bytes.IndexByte(rest, '\n'); lf >= 0 {
		rest = rest[:lf]
	}
	if cr := bytes.IndexByte(rest, '\r'); cr >= 0 {
		rest = rest[:cr]
	}
	end := s.searched + len(rest)
	ending := data[end:]
	if len(data) == 0 || !atEOF && (len(ending) == 0 || string(ending) == "\r") {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(ending, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}
