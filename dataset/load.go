package dataset

import (
	"context"
	"errors"
)

// Load reads one file that holds several views, or one file a view, and lines
// up their samples. Where two readings are possible it fails, and the error
// names the option that settles it.
func Load(ctx context.Context, paths []string, options Options) (*Data, error) {
	return nil, errors.ErrUnsupported
}

// Match returns a valid copy of d that has the wanted views, in their order
// and with their columns. A view that d lacks is absent from every sample.
func (d *Data) Match(want []Schema) (*Data, error) {
	return nil, errors.ErrUnsupported
}

// Labels holds a class for each sample of a label file.
type Labels struct {
	// IDs names the samples. It is nil if the file does not.
	IDs []string
	// Classes is "" for a sample whose class is unknown.
	Classes []string
}

// ReadLabels reads the classes in source, which is FILE or FILE:COLUMN.
func ReadLabels(ctx context.Context, source string) (Labels, error) {
	return Labels{}, errors.ErrUnsupported
}

// For returns the classes of n samples: by id if both sides have ids, and by
// position otherwise. A sample that l does not list gets "".
func (l Labels) For(ids []string, n int) ([]string, error) {
	return nil, errors.ErrUnsupported
}
