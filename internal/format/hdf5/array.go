package hdf5

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/facetclust/facet/internal/format"
)

// Array is the content of a dataset or an attribute. Elements come in row-major order.
type Array struct {
	// Shape is empty for a scalar, and [0] for HDF5's null dataspace.
	Shape []int
	Class Class

	file  *File
	place string
	count int
	// maxShape is what Shape may grow to. An unlimited axis is undefined.
	maxShape []uint64
	// An element is stride bytes in the file, and its value starts offset bytes
	// in. The two differ from the datatype's size and zero for a compound's field.
	stride, offset int
	datatype       datatype
	locate         func() (storage, error)
}

func (f *File) newArray(place string, datatype, dataspace *cursor) (*Array, error) {
	a := &Array{file: f, place: place, datatype: readDatatype(datatype, 0)}
	if datatype.err != nil {
		return nil, datatype.err
	}
	a.Class, a.stride = a.datatype.class, a.datatype.size
	if a.readDataspace(dataspace); dataspace.err != nil {
		return nil, dataspace.err
	}
	var err error
	a.count, err = format.Elements(a.Shape...)
	return a, err
}

func (a *Array) readDataspace(c *cursor) {
	const hasMaxShape, nullSpace = 1, 2
	version, rank, flags := c.version(1, 2), c.u8(), c.u8()
	if version == 1 {
		c.skip(5)
	} else if c.u8() == nullSpace {
		a.Shape = []int{0}
		return
	}
	for range rank {
		a.Shape = append(a.Shape, c.length())
	}
	for _, length := range a.Shape {
		limit := uint64(length)
		if flags&hasMaxShape != 0 {
			limit = c.optional(c.file.lengthSize)
		}
		if limit < uint64(length) {
			c.damaged("is larger than its own maximum")
		}
		a.maxShape = append(a.maxShape, limit)
	}
}

// Len returns the number of elements.
func (a *Array) Len() int { return a.count }

// Place says where in the file the array is, for messages.
func (a *Array) Place() string { return a.place }

// Fields lists the fields of a compound, in order. Other classes have none.
func (a *Array) Fields() []string {
	var names []string
	for _, f := range a.datatype.fields {
		names = append(names, f.name)
	}
	return names
}

// Field returns the array of one field of a compound.
func (a *Array) Field(name string) (*Array, error) {
	place := fmt.Sprintf("%s, field %q", a.place, name)
	i := slices.IndexFunc(a.datatype.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		return nil, at(place, ErrNotFound)
	}
	part, f := *a, a.datatype.fields[i]
	part.place, part.Class, part.datatype, part.offset = place, f.datatype.class, f.datatype, a.offset+f.offset
	return &part, nil
}

// Strings reads an array of fixed or variable-length strings, or the names of enumerated values.
func (a *Array) Strings() ([]string, error) {
	t := a.datatype
	switch {
	case a.Class == Enum:
		return readEach(a, 0, func(value []byte) (string, error) {
			name, ok := t.names[string(value)]
			if !ok {
				return "", format.Damaged("an enumerated value has no name")
			}
			return name, nil
		})
	case a.Class != String:
		return nil, a.wrongClass("text")
	case t.inHeap:
		return readEach(a, 0, a.file.heapString)
	}
	return readEach(a, t.size, func(text []byte) (string, error) {
		if t.spacePadded {
			text = bytes.TrimRight(text, " ")
		}
		return string(untilZero(text)), nil
	})
}

// References reads an array of object references.
func (a *Array) References() ([]Reference, error) {
	if a.Class != ObjectReference {
		return nil, a.wrongClass("object references")
	}
	return readEach(a, 0, func(address []byte) (Reference, error) {
		return Reference(littleEndian(address[:a.file.addressSize])), nil
	})
}

func (a *Array) wrongClass(wanted string) error {
	if slices.Contains([]Class{Integer, Float, String, Enum, ObjectReference, Compound}, a.Class) {
		return fmt.Errorf("%s holds %s values, not %s", a.place, a.Class, wanted)
	}
	return at(a.place, unsupported("%s values", a.Class))
}

// readEach is readAll for elements that are decoded one at a time.
func readEach[T any](a *Array, extraSize int, decode func(value []byte) (T, error)) ([]T, error) {
	return readAll(a, extraSize, func(dst []T, src []byte) (err error) {
		for i := 0; i < len(dst) && err == nil; i++ {
			dst[i], err = decode(src[i*a.stride:][:a.datatype.size])
		}
		return err
	})
}

// readAll converts the elements as they are read, so that the file's bytes are
// never all in memory beside the result. It gives convert values that lie
// a.stride bytes apart. Each result takes extraSize bytes beyond those of a T.
func readAll[T any](a *Array, extraSize int, convert func(dst []T, src []byte) error) ([]T, error) {
	if a.count == 0 {
		return []T{}, nil
	}
	s, err := a.locate()
	if err != nil {
		return nil, at(a.place, err)
	}
	var fill [1]T
	if _, err := a.file.budget.Reserve(int(unsafe.Sizeof(fill))+extraSize, a.Shape...); err != nil {
		return nil, at(a.place, err)
	}
	values := make([]T, a.count)
	if s.fill != nil {
		if err := convert(fill[:], s.fill[a.offset:]); err != nil {
			return nil, at(a.place, err)
		}
		for i := range values {
			values[i] = fill[0]
		}
	}
	err = s.each(func(start int, run []byte) error {
		return convert(values[start:][:len(run)/a.stride], run[a.offset:])
	})
	if err != nil {
		return nil, at(a.place, err)
	}
	return values, nil
}
