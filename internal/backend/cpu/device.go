// Package cpu runs the engine's operations on package kernel. Work is split so that
// no sum depends on the split: results are the same at any number of threads.
package cpu

import (
	"fmt"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
)

// maxBuffer is the most values in one buffer (16 GiB). Go cannot recover from an
// allocation that fails, so a mistyped width has to be caught before it.
const maxBuffer = 1 << 32

type device struct {
	kernels    *kernel.Set
	pool       *kernel.Pool
	multiplier *kernel.Multiplier
}

// New returns a device that uses the fastest kernels of this CPU.
func New(threads int) backend.Device { return NewWith(kernel.Best(), threads) }

// NewWith returns a device that uses the given kernels.
func NewWith(kernels *kernel.Set, threads int) backend.Device {
	pool := kernel.NewPool(threads)
	return &device{kernels: kernels, pool: pool, multiplier: kernels.NewMultiplier(pool)}
}

func alloc(size int) ([]float32, error) {
	if size < 0 || int64(size) > maxBuffer {
		return nil, fmt.Errorf("a matrix of %d values is past the limit of %d; use narrower layers, fewer features or a smaller batch", size, int64(maxBuffer))
	}
	return kernel.Alloc(size), nil
}

func (d *device) Alloc(size int) (*backend.Buffer, error) {
	data, err := alloc(size)
	if err != nil {
		return nil, err
	}
	return &backend.Buffer{Size: size, Memory: data}, nil
}

func (d *device) Free(b *backend.Buffer) { b.Memory = []float32(nil) }

func (d *device) Upload(dst *backend.Buffer, src []float32) error {
	copy(dst.Memory.([]float32), src)
	return nil
}

func (d *device) Download(dst []float32, src *backend.Buffer) error {
	copy(dst, src.Memory.([]float32))
	return nil
}

// Table keeps the source itself, so that sparse rows are expanded only into batches.
func (d *device) Table(rows matrix.Source) (backend.Table, error) { return rows, nil }

func (d *device) Close() error {
	d.pool.Close()
	return nil
}
