package hdf5

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/x448/float16"
)

// Number is a type that numbers can be read as.
type Number interface {
	uint8 | uint16 | int32 | int | int64 | uint64 | float32 | float64
}

// Numbers reads an array of integers, floats or enumerated values as T. A
// float type rounds; otherwise a value that T cannot hold is an error.
func Numbers[T Number](a *Array) ([]T, error) {
	convert := convertIntegers[T]
	switch a.Class {
	case Integer, Enum:
	case Float:
		convert = convertFloats[T]
	default:
		return nil, a.wrongClass("numbers")
	}
	return readAll(a, 0, func(dst []T, src []byte) error { return convert(dst, src, a.stride, &a.datatype) })
}

func convertIntegers[T Number](dst []T, src []byte, stride int, t *datatype) error {
	if same, ok := any(dst).([]int32); ok && t.signed && t.isWord() {
		for i := range same {
			same[i] = int32(binary.LittleEndian.Uint32(src[i*stride:]))
		}
		return nil
	}
	exact, unused := !isFloat[T](), 64-8*t.size
	for i := range dst {
		word := t.load(src[i*stride:])
		if t.signed {
			value := int64(word) << unused >> unused
			if dst[i] = T(value); exact && (int64(dst[i]) != value || dst[i] > 0 && value < 0) {
				return doesNotFit[T](value)
			}
		} else if dst[i] = T(word); exact && (dst[i] < 0 || uint64(dst[i]) != word) {
			return doesNotFit[T](word)
		}
	}
	return nil
}

func convertFloats[T Number](dst []T, src []byte, stride int, t *datatype) error {
	if same, ok := any(dst).([]float32); ok && t.isWord() {
		for i := range same {
			same[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[i*stride:]))
		}
		return nil
	}
	exact := !isFloat[T]()
	for i := range dst {
		var value float64
		switch word := t.load(src[i*stride:]); t.size {
		case 8:
			value = math.Float64frombits(word)
		case 4:
			value = float64(math.Float32frombits(uint32(word)))
		default:
			value = float64(float16.Frombits(uint16(word)).Float32())
		}
		dst[i] = T(value)
		if kept := float64(dst[i]); kept != value && (exact || math.IsInf(kept, 0)) {
			return doesNotFit[T](value)
		}
	}
	return nil
}

// isWord says that a number has four bytes, the lowest first. Most large arrays are so, and need no checks.
func (t *datatype) isWord() bool { return t.size == 4 && !t.bigEndian }

// load returns the bits of the number at the start of src.
func (t *datatype) load(src []byte) uint64 {
	var word uint64
	if len(src) >= 8 {
		word = binary.LittleEndian.Uint64(src)
	} else {
		word = littleEndian(src)
	}
	unused := uint(64-8*t.size) % 64
	if t.bigEndian {
		return bits.ReverseBytes64(word) >> unused
	}
	return word << unused >> unused
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func doesNotFit[T Number](value any) error {
	return fmt.Errorf("the value %v does not fit in %T; correct or rescale it", value, T(0))
}
