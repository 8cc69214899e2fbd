// Package npy reads NumPy's .npy and .npz files, and writes .npy.
//
// It parses the format itself because npyio panics on a damaged header, and
// cannot write a float32 matrix whose size is known only at run time.
package npy

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

var errForeign = errors.New("not a NumPy file; write it with numpy.save or numpy.savez")

// Read returns the array of an .npy file, named after the file, or the arrays
// of an .npz file. A matrix from scipy.sparse.save_npz is one sparse array.
// Arrays of neither real numbers nor strings are returned as skipped from an
// .npz file, and are an error in an .npy file. Errors name the file.
// A large uncompressed matrix stays in the file, as a *packed.Mapped.
func Read(path string) ([]format.Variable, error) {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return packed.ReadFile(path, func(file *io.SectionReader) ([]format.Variable, error) {
		return read(file, name)
	})
}

func read(file *io.SectionReader, name string) ([]format.Variable, error) {
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(2); string(start) == "PK" { // A file too short for this fails below.
		return readArchive(file, name)
	}
	stored, err := openArray(buffered, file.Size())
	if err != nil {
		return nil, err
	}
	if stored.isFollowedByAnother(file) {
		return nil, errors.New("numpy.save wrote several arrays into this file; save each in its own, or all with numpy.savez")
	}
	variable, err := stored.variableAt(file, 0, format.NewBudget())
	if err != nil {
		return nil, err
	}
	if variable.Skipped != "" {
		return nil, fmt.Errorf("cannot read a %s; convert it with astype(float) or astype(str) before saving", variable.Skipped)
	}
	variable.Name = name
	return []format.Variable{variable}, nil
}

// isFollowedByAnother reports whether a second array starts where the first of a file ends.
func (a *array) isFollowedByAnother(file io.ReaderAt) bool {
	count, _ := format.Elements(a.shape...) // openArray has checked the shape.
	next := make([]byte, len(magic))
	_, err := file.ReadAt(next, a.headerSize+int64(count*a.width*a.data.Size))
	return err == nil && string(next) == magic
}

// variableAt is variable for an array that lies as it is at an offset of a file, and so may be mapped.
func (a *array) variableAt(file *io.SectionReader, offset int64, budget *format.Budget) (format.Variable, error) {
	if a.skipped == "" && !a.isText {
		if mapped := packed.Map(file, offset+a.headerSize, &a.data, a.shape, a.layout); mapped != nil {
			return format.Variable{Shape: a.shape, Numbers: mapped}, nil
		}
	}
	return a.variable(budget)
}

// variable reads the array's data into an unnamed variable.
func (a *array) variable(budget *format.Budget) (format.Variable, error) {
	switch {
	case a.skipped != "":
		return format.Variable{Shape: a.shape, Skipped: a.skipped}, nil
	case a.isText:
		text, err := a.text(budget)
		return format.Variable{Shape: a.shape, Text: text}, err
	default:
		return packed.ReadArray(&a.data, budget, a.shape, a.layout)
	}
}

// text reads fixed-width strings of bytes or of code points, which are padded with zeros.
func (a *array) text(budget *format.Budget) ([]string, error) {
	if _, _, err := packed.Flatten(a.shape); err != nil {
		return nil, err
	}
	const stringHeader = 16
	count, err := budget.Reserve(2*stringHeader, a.shape...)
	if err != nil {
		return nil, err
	}
	text := make([]string, count)
	for i := range text {
		padded, err := a.readString(budget)
		if err != nil {
			return nil, err
		}
		text[i] = strings.TrimRight(padded, "\x00")
	}
	if a.layout == packed.ColumnMajor {
		text = packed.Reorder(text, a.shape)
	}
	return text, nil
}

func (a *array) readString(budget *format.Budget) (string, error) {
	if a.data.Size == 1 {
		units, err := packed.Read[byte](&a.data, budget, a.width)
		return string(units), err
	}
	units, err := packed.Read[rune](&a.data, budget, a.width)
	return string(units), err
}
