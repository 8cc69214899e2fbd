//go:build !cuda || !linux

package cuda

import (
	"errors"

	"github.com/facetclust/facet/internal/backend"
)

// Open fails, since this build has no CUDA back end.
func Open(backend.Precision) (backend.Device, error) {
	return nil, errors.New("this build has no CUDA support; build it on Linux with `go build -tags cuda ./cmd/facet`, or use --device cpu")
}
