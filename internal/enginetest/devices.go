// Package enginetest helps tests run on every device, and check against the golden files.
package enginetest

import (
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/kernel"
)

// OnEachDevice runs a test on every set of kernels that this CPU has, in float32.
func OnEachDevice(t *testing.T, test func(t *testing.T, device backend.Device)) {
	t.Helper()
	for _, set := range kernel.Available() {
		t.Run(set.Name, func(t *testing.T) {
			device := cpu.NewWith(set, 2, backend.F32)
			defer func() { Must(t, device.Close()) }()
			test(t, device)
		})
	}
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
