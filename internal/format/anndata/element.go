package anndata

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
)

// encodingOf returns AnnData's name for the way that an element is saved.
func encodingOf(o *hdf5.Object) (string, error) { return o.TextAttribute("encoding-type") }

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
	return hdf5.ReadDataset(o, read)
}
