package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

const (
	magic = "\x93NUMPY"
	// maxHeader is a hundred times what NumPy itself will load.
	maxHeader = 1 << 20
)

// array is an .npy file whose header has been read.
type array struct {
	// shape is {1} for a scalar.
	shape  []int
	layout packed.Layout
	data   packed.Stream
	// headerSize is the bytes before the data.
	headerSize int64
	// width is how many numbers of data make one element: a string's length, or 1.
	width  int
	isText bool
	// skipped names the kind of an array that cannot be read.
	skipped string
}

// openArray reads the header of an .npy file of the given size, and checks that the data is all there.
func openArray(r io.Reader, size int64) (*array, error) {
	rest := &io.LimitedReader{R: r, N: size}
	header, err := readHeader(rest)
	if err != nil {
		return nil, err
	}
	a, err := parseHeader(header)
	if err != nil {
		return nil, err
	}
	a.data.From, a.headerSize = rest, size-rest.N
	return a, format.CheckStored(rest.N, a.width*a.data.Size, a.shape...)
}

func readHeader(r io.Reader) (string, error) {
	var start [len(magic) + 2]byte
	if _, err := io.ReadFull(r, start[:]); err != nil || string(start[:len(magic)]) != magic {
		return "", errForeign
	}
	var length [4]byte
	lengthSize := 4
	switch version := start[len(magic)]; version {
	case 1:
		lengthSize = 2
	case 2, 3:
	default:
		return "", fmt.Errorf("version %d of the npy format is not supported; save a plain array with numpy.save", version)
	}
	if err := packed.ReadFull(r, length[:lengthSize]); err != nil {
		return "", err
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > maxHeader {
		return "", format.Damaged("the header claims to be %d bytes long", size)
	}
	header := make([]byte, size)
	err := packed.ReadFull(r, header)
	return string(header), err
}

// The header is a Python dictionary, such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }.
// The descr of a structured array is a list.
var (
	descrField = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)([a-zA-Z])(\d{0,8})(?:\[\w*\])?['"])`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

func parseHeader(header string) (*array, error) {
	descr := descrField.FindStringSubmatch(header)
	order := orderField.FindStringSubmatch(header)
	shape := shapeField.FindStringSubmatch(header)
	if descr == nil || order == nil || shape == nil {
		return nil, format.Damaged("the header does not give a type, an order and a shape")
	}
	a := &array{}
	size, _ := strconv.Atoi(descr[3]) // An object has no size.
	a.setType(descr[2], size)
	a.data.Order = binary.LittleEndian
	if descr[1] == ">" {
		a.data.Order = binary.BigEndian
	}
	if order[1] == "True" {
		a.layout = packed.ColumnMajor
	}
	for field := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		length, err := strconv.Atoi(strings.TrimSuffix(field, "L")) // Python 2 wrote 3L.
		if err != nil {
			return nil, format.Damaged("the shape has the length %.30q", field)
		}
		a.shape = append(a.shape, length)
	}
	if a.shape == nil {
		a.shape = []int{1}
	}
	return a, nil
}

var (
	numberKinds  = map[string]packed.Kind{"b": packed.Unsigned, "u": packed.Unsigned, "i": packed.Signed, "f": packed.Float}
	unitSizes    = map[string]int{"S": 1, "U": 4}
	skippedKinds = map[string]string{
		"":  "structured array",
		"O": "pickled object array",
		"c": "complex array",
		"M": "date array",
		"m": "duration array",
		"f": "long double array", // Its layout depends on the machine that wrote it.
	}
)

// setType interprets the letter and the size of a type such as f4.
func (a *array) setType(letter string, size int) {
	kind, isNumber := numberKinds[letter]
	switch {
	case isNumber && (size == 2 || size == 4 || size == 8 || size == 1 && kind != packed.Float):
		a.data.Type, a.width = packed.Type{Kind: kind, Size: size}, 1
	case unitSizes[letter] != 0:
		a.data.Type, a.width, a.isText = packed.Type{Kind: packed.Unsigned, Size: unitSizes[letter]}, size, true
	case skippedKinds[letter] != "":
		a.skipped = skippedKinds[letter]
	default:
		a.skipped = fmt.Sprintf("raw array of type %s%d", letter, size)
	}
}
