// Package mtx reads Matrix Market files, gzipped or not, as Boisvert, Pozo and Remington
// describe them in "The Matrix Market Exchange Formats: Initial Design".
package mtx

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// Read returns the file's matrix as a variable that has the file's name. Errors name the file.
func Read(path string) ([]format.Variable, error) {
	m, err := ReadTurned(path, func(int, int) (bool, error) { return false, nil })
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	rows, cols := m.Dims()
	return []format.Variable{{Name: strings.TrimSuffix(name, filepath.Ext(name)), Shape: []int{rows, cols}, Numbers: m}}, nil
}

// Turner is given the size of a file's matrix, and says whether its columns are to become rows.
type Turner func(rows, cols int) (bool, error)

// ReadTurned returns the file's matrix or its transpose: a matrix.Sparse for coordinates, a matrix.Dense for an array.
func ReadTurned(path string, turn Turner) (matrix.Source, error) {
	return packed.ReadFile(path, func(content *io.SectionReader) (matrix.Source, error) { return read(content, turn) })
}

func read(content *io.SectionReader, turn Turner) (matrix.Source, error) {
	text, size, err := packed.Unzip(content)
	if err != nil {
		return nil, err
	}
	r := &reader{lines: bufio.NewScanner(text), budget: format.NewBudget()}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	// A number takes a digit and a space at the least.
	if err := format.CheckStored(size, 2*r.fields, r.entries); err != nil {
		return nil, err
	}
	if r.turned, err = turn(r.rows, r.cols); err != nil {
		return nil, err
	}
	if r.sparse {
		return r.readCoordinates()
	}
	return r.readArray()
}

type reader struct {
	header
	lines  *bufio.Scanner
	line   int
	budget *format.Budget
	turned bool
}

// next returns the next line that is neither blank nor a comment, or nil at the end.
func (r *reader) next() ([]byte, error) {
	for r.lines.Scan() {
		r.line++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 && line[0] != '%' {
			return line, nil
		}
	}
	if err := r.lines.Err(); err != nil {
		return nil, format.Damaged("line %d: %w", r.line+1, err)
	}
	return nil, nil
}

// each calls visit with the fields of every entry, and checks that there are as many as the header says.
func (r *reader) each(visit func(fields [][]byte) error) error {
	fields := make([][]byte, 0, r.fields)
	for count := 0; ; count++ {
		line, err := r.next()
		switch {
		case err != nil || line == nil && count == r.entries:
			return err
		case line == nil:
			return format.Damaged("there are %d entries where the header promises %d", count, r.entries)
		case count == r.entries:
			return format.Damaged("line %d is past the %d entries that the header promises", r.line, r.entries)
		}
		fields = fields[:0]
		for field := range bytes.FieldsSeq(line) {
			fields = append(fields, field)
		}
		if len(fields) != r.fields {
			return format.Damaged("line %d has %d fields where an entry has %d", r.line, len(fields), r.fields)
		}
		if err := visit(fields); err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
	}
}

func (r *reader) readCoordinates() (matrix.Source, error) {
	room, err := r.budget.Reserve(12, r.entries, 1+int(math.Abs(float64(r.mirror))))
	if err != nil {
		return nil, err
	}
	rows, cols, values := make([]int32, 0, room), make([]int32, 0, room), make([]float32, 0, room)
	var above, below bool
	err = r.each(func(fields [][]byte) (err error) {
		i, rowErr := parseIndex(fields[0], r.rows)
		j, colErr := parseIndex(fields[1], r.cols)
		value := float32(1)
		if len(fields) > 2 {
			value, err = parseValue(fields[2])
		}
		rows, cols, values = append(rows, i), append(cols, j), append(values, value)
		if r.mirror != 0 && i != j {
			rows, cols, values = append(rows, j), append(cols, i), append(values, r.mirror*value)
			above, below = above || i < j, below || i > j
		}
		return cmp.Or(rowErr, colErr, err)
	})
	switch {
	case err != nil:
		return nil, err
	case above && below:
		return nil, fault.Input.Errorf(`the header says that half of the matrix is stored, but both halves have entries; make its last word "general"`)
	case r.turned:
		return packed.Coordinates(r.budget, []int{r.cols, r.rows}, cols, rows, values)
	}
	return packed.Coordinates(r.budget, []int{r.rows, r.cols}, rows, cols, values)
}

// readArray reads values that run down each column in turn.
func (r *reader) readArray() (matrix.Source, error) {
	if _, err := r.budget.Reserve(4, r.rows, r.cols); err != nil {
		return nil, err
	}
	m, rowStep, colStep := matrix.New(r.rows, r.cols), r.cols, 1
	if r.turned {
		m.Rows, m.Cols, rowStep, colStep = r.cols, r.rows, 1, r.rows
	}
	i, j := r.firstRow(0), 0
	return m, r.each(func(fields [][]byte) error {
		value, err := parseValue(fields[0])
		m.Data[i*rowStep+j*colStep] = value
		if r.mirror != 0 {
			m.Data[j*rowStep+i*colStep] = r.mirror * value
		}
		if i++; i == r.rows {
			j++
			i = r.firstRow(j)
		}
		return err
	})
}

// parseIndex reads a position from 1, and returns it from 0. R and MATLAB may write 100000 as 1e+05.
func parseIndex(field []byte, length int) (int32, error) {
	index, err := strconv.ParseFloat(string(field), 64)
	if err != nil || index < 1 || index > float64(length) || index != math.Trunc(index) {
		return 0, fault.Input.Errorf("%.20q is not a position from 1 to %d; correct it, or the size in the header", field, length)
	}
	return int32(index) - 1, nil
}

func parseValue(field []byte) (float32, error) {
	value, err := strconv.ParseFloat(string(field), 64)
	switch {
	case err != nil && format.IsMissing(string(field)):
		return float32(math.NaN()), nil
	case err != nil || math.Abs(value) > math.MaxFloat32:
		return 0, fault.Input.Errorf("%.20q is not a number that single precision can hold; correct it, or write NaN if it is missing", field)
	}
	return float32(value), nil
}
