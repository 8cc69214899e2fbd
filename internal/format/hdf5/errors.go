package hdf5

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// ErrNotFound is wrapped by the error for a member or attribute that is absent.
var ErrNotFound = errors.New("not found")

// unsupportedError names a valid feature of HDF5 that this package does not read.
type unsupportedError string

func unsupported(feature string, args ...any) error {
	return unsupportedError(fmt.Sprintf(feature, args...))
}

func (e unsupportedError) Error() string {
	return "unsupported HDF5 feature: " + string(e) + "; save the file again without it"
}

func (unsupportedError) Unwrap() error { return errors.ErrUnsupported }

// at adds to err the place where it arose.
func at(place string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", place, err)
}

// printable quotes a name from the file if it could break a message's line.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
