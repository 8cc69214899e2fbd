package cpu

import (
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

func TestAutoIsBF16OnlyWhereThatIsFaster(t *testing.T) {
	for fast, auto := range map[bool]backend.Precision{false: backend.F32, true: backend.BF16} {
		for asked, want := range map[backend.Precision]backend.Precision{backend.Auto: auto, backend.F32: backend.F32, backend.BF16: backend.BF16} {
			if got := resolve(&kernel.Set{FastBF16: fast}, asked); got != want {
				t.Errorf("with fast bfloat16 %v, %s is %s, want %s", fast, asked, got, want)
			}
		}
	}
}

func TestMemoryIsCountedAcrossBuffersAndPrograms(t *testing.T) {
	d := New(1, backend.F32).(*device)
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
