// Package matlab reads MAT-files: version 5, which MATLAB's save writes with
// -v6 and -v7, and version 7.3, which is HDF5.
package matlab

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// The header is text, and ends in a version and a mark of the byte order.
const (
	headerSize = 128
	version5   = 0x0100
	version73  = 0x0200
)

var errForeign = errors.New("not a MATLAB file of version 5 to 7.3; in MATLAB or Octave, save it with -v7")

// Read returns the variables of a MAT-file. A cell array yields one variable
// an element, or a single one if it holds only strings or only single numbers.
// Structs, objects and complex arrays are returned as skipped. Errors name the file.
func Read(path string) ([]format.Variable, error) {
	return packed.ReadFile(path, read)
}

func read(file *io.SectionReader) ([]format.Variable, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return nil, errForeign
	}
	var order binary.ByteOrder
	switch string(header[headerSize-2:]) {
	case "IM":
		order = binary.LittleEndian
	case "MI":
		order = binary.BigEndian
	default:
		return nil, errForeign
	}
	switch order.Uint16(header[headerSize-4:]) {
	case version5:
		return readV5(file, order)
	case version73:
		return readV73(file)
	default:
		return nil, errForeign
	}
}
