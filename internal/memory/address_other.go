//go:build !linux

package memory

import "math"

// addressSpace is unlimited, since batch systems limit it only on Linux.
func addressSpace() int64 { return math.MaxInt64 }
