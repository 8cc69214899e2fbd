// Package hdf5 reads HDF5 files. Errors name the object; the caller adds the file's name.
package hdf5

import (
	"errors"
	"io"
)

// ErrNotFound is wrapped by the error for a member or attribute that is absent.
var ErrNotFound = errors.New("not found")

// File is an open HDF5 file. It is not safe for concurrent use.
type File struct{}

// Open reads the superblock, after any user block, and the root group.
func Open(r io.ReaderAt, size int64) (*File, error) { return nil, errors.ErrUnsupported }

// Root returns the root group.
func (f *File) Root() *Object { return nil }

// Reference identifies an object within its file.
type Reference uint64

// Resolve returns the object that ref points to.
func (f *File) Resolve(ref Reference) (*Object, error) { return nil, errors.ErrUnsupported }

// Object is a group or a dataset.
type Object struct {
	// Path is how the object was reached, such as "/obs/batch".
	Path string
}

// Reference returns the object's identity, by which a walk can notice a cycle.
func (o *Object) Reference() Reference { return 0 }

// IsGroup reports whether the object has members.
func (o *Object) IsGroup() bool { return false }

// Names lists a group's members, sorted.
func (o *Object) Names() ([]string, error) { return nil, errors.ErrUnsupported }

// Child returns a group's member.
func (o *Object) Child(name string) (*Object, error) { return nil, errors.ErrUnsupported }

// Attribute returns one of the object's attributes.
func (o *Object) Attribute(name string) (*Array, error) { return nil, errors.ErrUnsupported }

// Array describes a dataset's elements, without reading them.
func (o *Object) Array() (*Array, error) { return nil, errors.ErrUnsupported }

// Class is a kind of element. Its text is fit for a message.
type Class string

// The classes that can be read. An Array may have others, such as "opaque".
const (
	Integer         Class = "integer"
	Float           Class = "floating-point"
	String          Class = "string"
	Enum            Class = "enumeration"
	ObjectReference Class = "object reference"
	Compound        Class = "compound" // MATLAB's complex numbers are compounds.
)

// Array is the content of a dataset or an attribute. Elements come in row-major order.
type Array struct {
	// Shape is empty for a scalar.
	Shape []int
	Class Class
}

// Len returns the number of elements.
func (a *Array) Len() int { return 0 }

// Number is a type that numbers can be read as.
type Number interface {
	uint8 | uint16 | int32 | int | int64 | float32 | float64
}

// Numbers reads an array of integers, floats or enumerated values as T. It
// checks the memory first. A value that T cannot hold is an error.
func Numbers[T Number](a *Array) ([]T, error) { return nil, errors.ErrUnsupported }

// Strings reads an array of fixed or variable-length strings, or the names of enumerated values.
func (a *Array) Strings() ([]string, error) { return nil, errors.ErrUnsupported }

// References reads an array of object references.
func (a *Array) References() ([]Reference, error) { return nil, errors.ErrUnsupported }
