package dataset

import (
	"context"

	"github.com/facetclust/facet/internal/load"
)

// Labels holds a class for each sample of a label file.
type Labels struct {
	// IDs names the samples. It is nil if the file does not.
	IDs []string
	// Classes is "" for a sample whose class is unknown.
	Classes []string
}

// ReadLabels reads the classes in source, which is FILE or FILE:COLUMN, in any
// format that Load reads. Without a column it takes the only one besides the
// ids, or the one whose name is "cluster", "label", "class" or the like.
func ReadLabels(ctx context.Context, source string) (Labels, error) {
	labels, err := load.ReadLabels(ctx, source)
	return Labels(labels), err
}

// For returns the classes of n samples: by id if both sides have ids, and by
// position otherwise. A sample that l does not list gets "".
func (l Labels) For(ids []string, n int) ([]string, error) { return load.Labels(l).For(ids, n) }
