// Package enginetest helps tests run on every device, and check against the golden files.
package enginetest

import (
	"os"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/backend/cuda"
	"github.com/facetclust/facet/internal/kernel"
)

// OnEachDevice runs a test on every set of kernels that this CPU has, and on the
// GPU too if FACET_TEST_DEVICE is "cuda".
func OnEachDevice(t *testing.T, test func(t *testing.T, device backend.Device)) {
	t.Helper()
	run := func(name string, open func() (backend.Device, error)) {
		t.Run(name, func(t *testing.T) {
			device, err := open()
			Must(t, err)
			defer func() { Must(t, device.Close()) }()
			test(t, device)
		})
	}
	for _, set := range kernel.Available() {
		run(set.Name, func() (backend.Device, error) { return cpu.NewWith(set, 2), nil })
	}
	if os.Getenv("FACET_TEST_DEVICE") == "cuda" {
		run("cuda", func() (backend.Device, error) { return cuda.Open(backend.F32) })
	}
}

// Must ends the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
