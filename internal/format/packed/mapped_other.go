//go:build !unix && !windows

package packed

import (
	"errors"
	"os"
)

// Without a mapping, Map's callers copy the array, and the other two are never reached.
func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }
func unmapFile([]byte)                      {}
func evictPages([]byte)                     {}
