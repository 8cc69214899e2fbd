package anndata

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
)

// attribute returns the values of an attribute, or none if it is absent or
// empty. An empty list is saved as floats, whatever it is a list of.
func attribute[T any](o *hdf5.Object, name string, read func(*hdf5.Array) ([]T, error)) ([]T, error) {
	a, err := o.Attribute(name)
	switch {
	case errors.Is(err, hdf5.ErrNotFound):
		return nil, nil
	case err != nil || a.Len() == 0:
		return nil, err
	}
	return read(a)
}

// textAttribute returns an attribute that is one string, or "" if it is absent.
func textAttribute(o *hdf5.Object, name string) (string, error) {
	values, err := attribute(o, name, (*hdf5.Array).Strings)
	if len(values) != 1 {
		return "", err
	}
	return values[0], nil
}

// encodingOf returns AnnData's name for the way that an element is saved.
func encodingOf(o *hdf5.Object) (string, error) { return textAttribute(o, "encoding-type") }

func unsupportedEncoding(o *hdf5.Object, encoding, wayOut string) error {
	return fmt.Errorf("%s is saved as %q: %w; save it as %s", o.Path, encoding, errors.ErrUnsupported, wayOut)
}

// member follows a path from a group. A slash in a column's name makes such a path.
func member(o *hdf5.Object, path string) (*hdf5.Object, error) {
	for _, name := range strings.SplitN(path, "/", format.MaxNesting) {
		var err error
		if o, err = o.Child(name); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// readMember reads the dataset at a path from a group.
func readMember[T any](group *hdf5.Object, path string, read func(*hdf5.Array) ([]T, error)) ([]T, error) {
	o, err := member(group, path)
	if err != nil {
		return nil, err
	}
	return readDataset(o, read)
}

func readDataset[T any](o *hdf5.Object, read func(*hdf5.Array) ([]T, error)) ([]T, error) {
	a, err := o.Array()
	if err != nil {
		return nil, err
	}
	return read(a)
}
