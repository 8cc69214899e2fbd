package facet

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
)

// Hardware says how to compute. The zero value uses every core of the CPU.
type Hardware struct {
	// Precision is that of the wide layers' products in training: "f32", "bf16", or the
	// default "auto", which is bf16 where the CPU is faster at it. Placing samples is
	// always in float32, so that a model gives the same clusters everywhere.
	Precision string `json:"precision,omitempty"`
	// Threads bounds the CPU cores in use, and never changes a result. 0 means all.
	Threads int `json:"threads,omitempty"`
}

// Validate checks the fields.
func (h Hardware) Validate() error {
	switch {
	case !slices.Contains([]backend.Precision{backend.Auto, backend.F32, backend.BF16}, h.precision()):
		return fault.Usage.Errorf("unknown precision %q: use auto, f32 or bf16", h.Precision)
	case h.Threads < 0:
		return fault.Usage.Errorf("%v must be at least 1, or 0 for all cores, not %d", fault.Field("Hardware.Threads"), h.Threads)
	}
	return nil
}

// Arithmetic says how this machine computes: in "f32" or "bf16", and with which kernels,
// such as "avx2". Two machines give the same bytes if they agree in both.
func (h Hardware) Arithmetic() (precision, kernels string) {
	resolved, kernels := cpu.Arithmetic(h.precision())
	return string(resolved), kernels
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
