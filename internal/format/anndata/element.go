package anndata

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
)

// knownVersions lists the versions that are read of each encoding. Any other may lay its element out differently.
var knownVersions = map[string][]string{
	"array":                 {"0.2.0"},
	"string-array":          {"0.2.0"},
	"csr_matrix":            {"0.1.0"},
	"csc_matrix":            {"0.1.0"},
	"dataframe":             {"0.1.0", "0.2.0"},
	"categorical":           {"0.2.0"},
	"nullable-integer":      {"0.1.0"},
	"nullable-boolean":      {"0.1.0"},
	"nullable-string-array": {"0.1.0"},
}

// encodingOf returns AnnData's name for the way that an element is saved, and refuses an unknown version of it.
func encodingOf(o *hdf5.Object) (string, error) {
	encoding, encodingErr := o.TextAttribute("encoding-type")
	version, versionErr := o.TextAttribute("encoding-version")
	if known := knownVersions[encoding]; known != nil && version != "" && !slices.Contains(known, version) {
		return "", unsupportedEncoding(o, encoding+" "+version, "anndata 0.13 does")
	}
	return encoding, cmp.Or(encodingErr, versionErr)
}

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
