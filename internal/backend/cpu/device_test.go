package cpu

import (
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/backend"
)

func TestMemoryIsCountedAcrossBuffersAndPrograms(t *testing.T) {
	d := New(1).(*device)
	defer func() { _ = d.Close() }()
	d.room = 100
	scratch := backend.Matrix{Buffer: &backend.Buffer{Size: 30}, Rows: 1, Cols: 30, Stride: 30}
	for range 2 {
		buffer, err := d.Alloc(60)
		if err != nil {
			t.Fatal(err)
		}
		program, err := d.Compile([]backend.Op{backend.Map{Func: backend.Fill, Out: scratch}})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := d.Alloc(11); err == nil || !strings.Contains(err.Error(), "narrower layers") {
			t.Fatalf("got %v, want an error about memory", err)
		}
		d.Free(buffer)
		program.Free()
	}
}
