// Package packed turns numbers that lie back to back in a file into matrices.
// It is what the readers of arrays have in common.
package packed

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"unsafe"

	"github.com/x448/float16"

	"github.com/facetclust/facet/internal/format"
)

// Kind is a family of number types.
type Kind int

// The kinds of number.
const (
	Signed Kind = iota
	Unsigned
	Float
)

// Type is the way one number is stored.
type Type struct {
	Kind Kind
	// Size is 1, 2, 4 or 8 bytes, and not 1 for a Float.
	Size int
}

// Stream is a run of numbers of one type.
type Stream struct {
	Type
	Order binary.ByteOrder
	From  io.Reader

	raw []byte
}

// Number is a type that a Stream can be read as.
type Number interface {
	byte | uint16 | rune | int | int64 | uint64 | float32 | float64
}

// chunk is how many numbers are decoded at a time.
const chunk = 1 << 13

// Read returns the next count numbers, converted as Go converts them. A finite
// number that would become infinite is an error.
func Read[T Number](s *Stream, budget *format.Budget, count int) ([]T, error) {
	if _, err := budget.Reserve(int(unsafe.Sizeof(T(0))), count); err != nil {
		return nil, err
	}
	values := make([]T, count)
	return values, fill(s, values)
}

func fill[T Number](s *Stream, dst []T) error {
	for len(dst) > 0 {
		count := min(len(dst), chunk)
		if len(s.raw) < count*s.Size {
			s.raw = make([]byte, count*s.Size)
		}
		raw := s.raw[:count*s.Size]
		if err := ReadFull(s.From, raw); err != nil {
			return err
		}
		if s.Order == binary.BigEndian {
			swapBytes(raw, s.Size)
		}
		if err := decode(dst[:count], raw, s.Type); err != nil {
			return err
		}
		dst = dst[count:]
	}
	return nil
}

// ReadFull fills dst from r, and reports a failure as damage to the file.
func ReadFull(r io.Reader, dst []byte) error {
	if _, err := io.ReadFull(r, dst); err != nil {
		return format.Damaged("the data cannot be read to its end (%w)", err)
	}
	return nil
}

func swapBytes(raw []byte, size int) {
	for ; len(raw) > 0; raw = raw[size:] {
		for i, j := 0, size-1; i < j; i, j = i+1, j-1 {
			raw[i], raw[j] = raw[j], raw[i]
		}
	}
}

// decode converts little-endian numbers. Each type has a loop of its own
// because a call for every number would take longer than reading the file.
// It converts them all, even if it reports that one overflowed.
func decode[T Number](dst []T, raw []byte, stored Type) (err error) {
	le := binary.LittleEndian
	switch stored {
	case Type{Signed, 1}:
		each(dst, func(i int) T { return T(int8(raw[i])) })
	case Type{Signed, 2}:
		each(dst, func(i int) T { return T(int16(le.Uint16(raw[2*i:]))) })
	case Type{Signed, 4}:
		each(dst, func(i int) T { return T(int32(le.Uint32(raw[4*i:]))) })
	case Type{Signed, 8}:
		each(dst, func(i int) T { return T(int64(le.Uint64(raw[8*i:]))) })
	case Type{Unsigned, 1}:
		each(dst, func(i int) T { return T(raw[i]) })
	case Type{Unsigned, 2}:
		each(dst, func(i int) T { return T(le.Uint16(raw[2*i:])) })
	case Type{Unsigned, 4}:
		each(dst, func(i int) T { return T(le.Uint32(raw[4*i:])) })
	case Type{Unsigned, 8}:
		each(dst, func(i int) T { return T(le.Uint64(raw[8*i:])) })
	case Type{Float, 2}:
		each(dst, func(i int) T { return T(float16.Frombits(le.Uint16(raw[2*i:])).Float32()) })
	case Type{Float, 4}:
		each(dst, func(i int) T { return T(math.Float32frombits(le.Uint32(raw[4*i:]))) })
	case Type{Float, 8}:
		for i := range dst {
			value := math.Float64frombits(le.Uint64(raw[8*i:]))
			dst[i] = T(value)
			if overflowed(value, float64(dst[i])) && err == nil {
				err = overflowError(value)
			}
		}
	}
	return err
}

func each[T Number](dst []T, at func(i int) T) {
	for i := range dst {
		dst[i] = at(i)
	}
}

func overflowed(before, after float64) bool {
	return math.Abs(after) > math.MaxFloat64 && before != after
}

func overflowError(value float64) error {
	return fmt.Errorf("the value %g is too large for single precision; rescale it, or use NaN if it means missing", value)
}
