// Package cpu runs the engine's operations on package kernel. Work is split so that
// no sum depends on the split: results are the same at any number of threads.
package cpu

import (
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/memory"
)

type device struct {
	kernels    *kernel.Set
	precision  backend.Precision
	pool       *kernel.Pool
	multiplier *kernel.Multiplier
	// columns has a worker for each thread.
	columns []*kernel.Columns
	// room counts the values that memory can still hold.
	room int64
	// blocks is the scratch memory of all programs.
	blocks []*block
}

// New returns a device that uses the fastest kernels of this CPU.
func New(threads int, precision backend.Precision) backend.Device {
	return NewWith(kernel.Best(), threads, precision)
}

// Arithmetic says how New's device computes: in F32 or BF16, and on which kernels. Besides
// the input, these two decide the bytes of a result.
func Arithmetic(precision backend.Precision) (resolved backend.Precision, kernels string) {
	return resolve(kernel.Best(), precision), kernel.Best().Name
}

func resolve(kernels *kernel.Set, precision backend.Precision) backend.Precision {
	if precision == backend.BF16 || precision == backend.Auto && kernels.FastBF16 {
		return backend.BF16
	}
	return backend.F32
}

// NewWith returns a device that uses the given kernels.
func NewWith(kernels *kernel.Set, threads int, precision backend.Precision) backend.Device {
	pool := kernel.NewPool(threads)
	d := &device{
		kernels: kernels, precision: resolve(kernels, precision),
		pool: pool, multiplier: kernels.NewMultiplier(pool), room: memory.Total() / 4,
	}
	for range pool.Threads() {
		d.columns = append(d.columns, kernels.NewColumns())
	}
	return d
}

// alloc refuses what the machine cannot hold, so that a mistyped width is an error and not a crash.
func (d *device) alloc(size int) ([]float32, error) {
	if int64(size) > d.room {
		return nil, fault.Limit.Errorf("the network needs more than the %d MB of memory here; use narrower layers, fewer features or a smaller batch", memory.Total()/1e6)
	}
	d.room -= int64(size)
	return kernel.Alloc(size), nil
}

func (d *device) free(data []float32) {
	d.room += int64(len(data))
	kernel.Discard(data)
}

func (d *device) Alloc(size int) (*backend.Buffer, error) {
	data, err := d.alloc(size)
	if err != nil {
		return nil, err
	}
	return &backend.Buffer{Size: size, Memory: data}, nil
}

func (d *device) Free(b *backend.Buffer) {
	d.free(b.Memory.([]float32))
	b.Memory = []float32(nil)
}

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
