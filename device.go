package facet

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/backend/cuda"
)

// Hardware says where and how to compute. The zero value uses every core of the CPU.
type Hardware struct {
	// Device is "cpu", the default, or "cuda" in a build with the cuda tag.
	Device string
	// Precision is "auto", the default, "f32", or on a GPU "bf16".
	Precision string
	// Threads bounds the CPU cores in use, and never changes a result. 0 means all.
	Threads int
}

// Validate checks the fields. It does not look for the device.
func (h Hardware) Validate() error {
	switch {
	case !slices.Contains([]string{"", "cpu", "cuda"}, h.Device):
		return fmt.Errorf("unknown device %q: use cpu or cuda", h.Device)
	case !slices.Contains([]backend.Precision{backend.Auto, backend.F32, backend.BF16}, h.precision()):
		return fmt.Errorf("unknown precision %q: use auto, f32 or bf16", h.Precision)
	case h.Device != "cuda" && h.precision() == backend.BF16:
		return errors.New("the CPU computes in f32 only: use --precision f32, or --device cuda for bf16")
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
	device, err := h.open()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, device.Close()) }()
	return work(device)
}

func (h Hardware) open() (backend.Device, error) {
	if h.Device == "cuda" {
		return cuda.Open(h.precision())
	}
	return cpu.New(h.threads()), nil
}
