package facet

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
)

// Hardware says how to compute. The zero value uses every core of the CPU.
type Hardware struct {
	// Precision is "auto", the default, or "f32". The CPU computes both in float32.
	Precision string
	// Threads bounds the CPU cores in use, and never changes a result. 0 means all.
	Threads int
}

// Validate checks the fields.
func (h Hardware) Validate() error {
	switch {
	case !slices.Contains([]backend.Precision{backend.Auto, backend.F32, backend.BF16}, h.precision()):
		return fmt.Errorf("unknown precision %q: use auto or f32", h.Precision)
	case h.precision() == backend.BF16:
		return errors.New("the CPU computes in f32 only: use --precision f32")
	case h.Threads < 0:
		return fmt.Errorf("--threads must be at least 1, or 0 for all cores, not %d", h.Threads)
	}
	return nil
}

func (h Hardware) precision() backend.Precision {
	return cmp.Or(backend.Precision(h.Precision), backend.Auto)
}

// threads never exceeds the cores, since more workers would only wait on each other.
func (h Hardware) threads() int {
	cores := runtime.GOMAXPROCS(0)
	return min(cmp.Or(h.Threads, cores), cores)
}

// use opens the device, runs work on it, and closes it.
func (h Hardware) use(work func(backend.Device) error) (err error) {
	device := cpu.New(h.threads(), h.precision())
	defer func() { err = cmp.Or(err, device.Close()) }()
	return work(device)
}
