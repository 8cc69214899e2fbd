package matlab

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// readV5 reads the elements after the header, each of which is one variable.
func readV5(file *io.SectionReader, order binary.ByteOrder) ([]format.Variable, error) {
	var variables []format.Variable
	root := element{order: order, budget: format.NewBudget()}
	buffer := bufio.NewReader(nil)
	for offset, count := int64(headerSize), 0; offset < file.Size(); count++ {
		if count == format.MaxVariables {
			return nil, format.ErrTooManyVariables
		}
		left := file.Size() - offset
		stored, err := root.open(0, io.NewSectionReader(file, offset, left), left).child()
		if err != nil {
			return nil, fmt.Errorf("at byte %d: %w", offset, err)
		}
		// Unlike the elements within them, variables are not padded.
		size := stored.N
		buffer.Reset(stored.R)
		stored.R = buffer
		name, content, err := readVariable(stored)
		switch {
		case err != nil && name == "":
			return nil, fmt.Errorf("at byte %d: %w", offset, err)
		case err != nil:
			return nil, within(name, err)
		case name != "": // The nameless variable is where MATLAB keeps the insides of objects.
			if variables, err = content.appendTo(variables, name, ""); err != nil {
				return nil, err
			}
		}
		offset += tagSize + size
	}
	return variables, nil
}

// readVariable returns the name, if it got that far, even with an error.
func readVariable(stored *element) (string, array, error) {
	if stored.dataType != miCOMPRESSED {
		return readNamed(stored)
	}
	deflated := stored.N
	inflater, err := zlib.NewReader(stored)
	if err != nil {
		return "", array{}, format.Damaged("%w", err)
	}
	inflated, err := stored.open(0, inflater, math.MaxInt64).child()
	if err != nil {
		return "", array{}, err
	}
	if err := stored.budget.CheckInflation(deflated, inflated.N); err != nil {
		return "", array{}, err
	}
	name, content, err := readNamed(inflated)
	if err == nil && content.Skipped == "" {
		err = verifyChecksum(inflater, inflated.N)
	}
	return name, content, err
}

// verifyChecksum reads a zlib stream to its end, which must come after the unread bytes and their padding.
func verifyChecksum(inflater io.Reader, unread int64) error {
	_, err := io.CopyN(io.Discard, inflater, unread+tagSize)
	switch {
	case err == nil:
		return format.Damaged("the compressed data is longer than its header says")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // Some writers leave the stream unfinished.
		return nil
	default:
		return format.Damaged("%w", err)
	}
}

func readNamed(e *element) (string, array, error) {
	header, err := readArrayHeader(e)
	if err != nil || header.name == "" {
		return "", skipped("nameless", nil), err
	}
	content, err := readContent(e, header, 0)
	return header.name, content, err
}

// The classes of array, and the flags that share a word with the class.
const (
	mxCELL     = 1
	mxSTRUCT   = 2
	mxOBJECT   = 3
	mxCHAR     = 4
	mxSPARSE   = 5
	mxDOUBLE   = 6
	mxUINT64   = 15
	mxFUNCTION = 16
	mxOPAQUE   = 17

	flagLogical = 1 << 9
	flagComplex = 1 << 11
)

// maxName is well above the 2048 characters that MATLAB allows a name.
const maxName = 1 << 12

type arrayHeader struct {
	class, flags int
	shape        []int
	name         string
}

func readArrayHeader(e *element) (arrayHeader, error) {
	if e.dataType != miMATRIX {
		return arrayHeader{}, format.Damaged("an element of type %d stands where an array belongs", e.dataType)
	}
	words, err := readChild[int](e, 2)
	if err != nil {
		return arrayHeader{}, err
	}
	if len(words) == 0 {
		return arrayHeader{}, format.Damaged("an array has no class")
	}
	header := arrayHeader{class: words[0] & 0xff, flags: words[0]}
	if header.class != mxOPAQUE {
		if header.shape, err = readChild[int](e, format.MaxAxes); err != nil {
			return arrayHeader{}, err
		}
		if len(header.shape) == 0 {
			return arrayHeader{}, format.Damaged("an array has no dimensions")
		}
		if _, err := format.Elements(header.shape...); err != nil {
			return arrayHeader{}, err
		}
	}
	name, err := readChild[byte](e, maxName)
	header.name = string(name)
	return header, err
}

// readContent reads what follows the header of an array that lies within depth cell arrays.
func readContent(e *element, header arrayHeader, depth int) (array, error) {
	switch class := header.class; {
	case class == mxSTRUCT:
		return skipped(skippedStruct, header.shape), nil
	case class == mxFUNCTION:
		return skipped(skippedFunction, header.shape), nil
	case class == mxOBJECT || class == mxOPAQUE:
		return skipObject(e, header)
	case header.flags&flagComplex != 0:
		return skipped(skippedComplex, header.shape), nil
	case class == mxCELL:
		return readCellV5(e, header.shape, depth)
	case class == mxCHAR:
		return readCharV5(e, header.shape)
	case class == mxSPARSE:
		return readSparseV5(e, header)
	case class >= mxDOUBLE && class <= mxUINT64:
		return readDenseV5(e, header.shape)
	default:
		return array{}, format.Damaged("there is no class of array numbered %d", class)
	}
}

// skipObject reads only the name of an object's class, such as "table".
func skipObject(e *element, header arrayHeader) (array, error) {
	if header.class == mxOPAQUE {
		if _, err := e.child(); err != nil { // the type system, such as "MCOS"
			return array{}, err
		}
	}
	class, err := readChild[byte](e, maxName)
	return skipped(string(class)+" object", header.shape), err
}

func readCellV5(e *element, shape []int, depth int) (array, error) {
	if err := format.CheckStored(e.N, tagSize, shape...); err != nil {
		return array{}, err
	}
	return readCell(e.budget, shape, depth, func(int) (array, error) {
		cell, err := e.child()
		if err != nil {
			return array{}, err
		}
		if cell.dataType == miMATRIX && cell.N == 0 {
			return emptyArray(), nil
		}
		header, err := readArrayHeader(cell)
		if err != nil {
			return array{}, err
		}
		return readContent(cell, header, depth+1)
	})
}

// readDenseV5 goes by the type of the data, which may be smaller than the array's class.
func readDenseV5(e *element, shape []int) (array, error) {
	data, err := e.child()
	if err != nil {
		return array{}, err
	}
	stream, count, err := data.numbers()
	if err != nil {
		return array{}, err
	}
	if promised, _ := format.Elements(shape...); count != promised { // The header's shape is valid.
		return array{}, format.Damaged("the header promises %d values and there are %d", promised, count)
	}
	variable, err := packed.ReadArray(stream, e.budget, shape, packed.ColumnMajor)
	return array{Variable: variable}, err
}

func readCharV5(e *element, shape []int) (array, error) {
	data, err := e.child()
	if err != nil {
		return array{}, err
	}
	switch data.dataType {
	case miUTF8:
		encoded, err := readAll[byte](data)
		if err != nil {
			return array{}, err
		}
		// Octave's shape counts bytes, and SciPy's counts characters.
		if count, _ := format.Elements(shape...); count == len(encoded) {
			return charArray(e.budget, shape, encoded, fromUTF8)
		}
		if _, err := e.budget.Reserve(4, len(encoded)); err != nil {
			return array{}, err
		}
		return charArray(e.budget, shape, []rune(string(encoded)), fromRunes)
	case miUTF32:
		units, err := readAll[rune](data)
		if err != nil {
			return array{}, err
		}
		return charArray(e.budget, shape, units, fromRunes)
	default:
		units, err := readAll[uint16](data)
		if err != nil {
			return array{}, err
		}
		return charArray(e.budget, shape, units, fromUTF16)
	}
}

func readSparseV5(e *element, header arrayHeader) (array, error) {
	rows, err := readChild[int](e, math.MaxInt)
	if err != nil {
		return array{}, err
	}
	starts, err := readChild[int](e, format.MaxSamples+1)
	if err != nil {
		return array{}, err
	}
	data, err := e.child()
	if err != nil {
		return array{}, err
	}
	// MATLAB writes a logical value as one byte, yet may tag it as a double.
	if header.flags&flagLogical != 0 && data.N <= int64(len(rows)) {
		data.dataType = miUINT8
	}
	values, err := readAll[float32](data)
	if err != nil {
		return array{}, err
	}
	defer e.budget.Release(8*len(rows) + 8*len(starts) + 4*len(values))
	m, err := packed.Compressed(e.budget, header.shape, packed.ColumnMajor, starts, rows, values)
	return array{Variable: format.Variable{Shape: header.shape, Numbers: m}}, err
}
