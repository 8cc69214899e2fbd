package matlab

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// The types of data element in a version 5 file, under their names in MathWorks' "MAT-File Format".
const (
	miINT8       = 1
	miUINT8      = 2
	miINT16      = 3
	miUINT16     = 4
	miINT32      = 5
	miUINT32     = 6
	miSINGLE     = 7
	miDOUBLE     = 9
	miINT64      = 12
	miUINT64     = 13
	miMATRIX     = 14
	miCOMPRESSED = 15
	miUTF8       = 16
	miUTF16      = 17
	miUTF32      = 18
)

var numberTypes = map[uint32]packed.Type{
	miINT8:   {Kind: packed.Signed, Size: 1},
	miUINT8:  {Kind: packed.Unsigned, Size: 1},
	miINT16:  {Kind: packed.Signed, Size: 2},
	miUINT16: {Kind: packed.Unsigned, Size: 2},
	miINT32:  {Kind: packed.Signed, Size: 4},
	miUINT32: {Kind: packed.Unsigned, Size: 4},
	miSINGLE: {Kind: packed.Float, Size: 4},
	miDOUBLE: {Kind: packed.Float, Size: 8},
	miINT64:  {Kind: packed.Signed, Size: 8},
	miUINT64: {Kind: packed.Unsigned, Size: 8},
	miUTF8:   {Kind: packed.Unsigned, Size: 1},
	miUTF16:  {Kind: packed.Unsigned, Size: 2},
	miUTF32:  {Kind: packed.Unsigned, Size: 4},
}

// tagSize is the size of an element's tag, and what elements are padded to.
const tagSize = 8

// element is a data element, and a reader of what is left of its content.
type element struct {
	io.LimitedReader
	dataType uint32
	order    binary.ByteOrder
	budget   *format.Budget
	// nextChild is what N will be where the next element within this one starts.
	nextChild int64
}

// open returns an element of the same file with size bytes of content.
func (e *element) open(dataType uint32, content io.Reader, size int64) *element {
	return &element{
		LimitedReader: io.LimitedReader{R: content, N: size},
		dataType:      dataType, order: e.order, budget: e.budget, nextChild: size,
	}
}

// child returns the next element within e, past whatever was left unread of the one before.
func (e *element) child() (*element, error) {
	if unread := e.N - e.nextChild; unread > 0 {
		if _, err := io.CopyN(io.Discard, e, unread); err != nil {
			return nil, format.Damaged("an element ends early (%w)", err)
		}
	}
	tag := make([]byte, tagSize)
	if err := packed.ReadFull(e, tag); err != nil {
		return nil, err
	}
	dataType, size := e.order.Uint32(tag), int64(e.order.Uint32(tag[4:]))
	content, available, padded := io.Reader(e), e.N, (size+tagSize-1)/tagSize*tagSize
	if small := dataType >> 16; small != 0 { // Up to four bytes lie in the tag itself.
		dataType, size = dataType&0xffff, int64(small)
		content, available, padded = bytes.NewReader(tag[4:]), 4, 0
	}
	if err := format.CheckStored(available, 1, int(size)); err != nil {
		return nil, err
	}
	e.nextChild = e.N - padded
	return e.open(dataType, content, size), nil
}

// numbers returns the content of e as a stream of numbers, and their count.
func (e *element) numbers() (*packed.Stream, int, error) {
	stored, ok := numberTypes[e.dataType]
	if !ok {
		return nil, 0, format.Damaged("an element of type %d stands where numbers belong", e.dataType)
	}
	return &packed.Stream{Type: stored, Order: e.order, From: e}, int(e.N) / stored.Size, nil
}

// readAll returns the content of e.
func readAll[T packed.Number](e *element) ([]T, error) {
	stream, count, err := e.numbers()
	if err != nil {
		return nil, err
	}
	return packed.Read[T](stream, e.budget, count)
}

// readChild returns the content of the next element within e, which may have at most limit numbers.
func readChild[T packed.Number](e *element, limit int) ([]T, error) {
	child, err := e.child()
	if err != nil {
		return nil, err
	}
	if _, count, _ := child.numbers(); count > limit { // readAll reports a wrong type.
		return nil, format.Damaged("an element has %d entries where at most %d belong", count, limit)
	}
	return readAll[T](child)
}
