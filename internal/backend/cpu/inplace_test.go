package cpu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// randomTrace returns operations that each read earlier results and write a new one, as traced ones do.
// The last result is stored, and those between are scratch unless they are kept.
func randomTrace(t *testing.T, d backend.Device, seed uint64, kept bool) (ops []backend.Op, last backend.Matrix) {
	const side, length = 144, 12
	random, filler := rand.New(rand.NewPCG(seed, 9)), rand.New(rand.NewPCG(seed, 10))
	create := func(rows int, stored bool) backend.Matrix {
		buffer := &backend.Buffer{Size: rows * side}
		if stored {
			var err error
			if buffer, err = d.Alloc(buffer.Size); err != nil {
				t.Fatal(err)
			}
		}
		return backend.Matrix{Buffer: buffer, Rows: rows, Cols: side, Stride: side}
	}
	given := func(rows int) backend.Matrix {
		m := create(rows, true)
		for i := range m.Buffer.Size {
			m.Buffer.Memory.([]float32)[i] = (filler.Float32() - 0.5) / 4
		}
		return m
	}
	results := []backend.Matrix{given(side), given(side)}
	for i := range length {
		out, a, b := create(side, kept || i == length-1), results[len(results)-1], results[max(0, len(results)-1-random.IntN(4))]
		firstRow := b
		firstRow.Rows = 1
		norm := backend.BatchNorm{X: b, Mean: given(1), InvStd: given(1), Gamma: given(1), Beta: given(1)}
		choices := []backend.Op{
			backend.MatMul{Out: out, A: a, B: b},
			backend.Map{Func: backend.Gate, Out: out, A: a, B: b, Q: 0.5},
			backend.Map{Func: backend.Add, Out: out, A: b, B: a},
			backend.Map{Func: backend.Add, Out: out, A: a, B: firstRow},
			backend.BatchNormGrad{DX: out, DGamma: given(1), DBeta: given(1), DOut: a, Of: norm},
		}
		ops, results = append(ops, choices[random.IntN(len(choices))]), append(results, out)
	}
	return ops, results[len(results)-1]
}

func TestWorkingInPlaceChangesNoResult(t *testing.T) {
	run := func(seed uint64, kept bool) (values []float32, inPlace int) {
		d := NewWith(kernel.Best(), 2, backend.F32)
		defer func() { _ = d.Close() }()
		ops, last := randomTrace(t, d, seed, kept)
		compiled, err := d.Compile(ops)
		if err != nil || compiled.Run() != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		placed, _, _ := d.(*device).placeScratch(fuse(ops))
		for _, op := range ops {
			if out, in := elementwise(op); placed[out.Buffer] != nil && placed[out.Buffer] == placed[in[0].Buffer] {
				inPlace++
			}
		}
		return last.Buffer.Memory.([]float32), inPlace
	}
	total := 0
	for seed := range uint64(100) {
		want, _ := run(seed, true)
		got, inPlace := run(seed, false)
		if total += inPlace; !slices.Equal(got, want) {
			t.Errorf("seed %d: scratch memory gives other values", seed)
		}
	}
	if total < 100 {
		t.Errorf("only %d operations worked in place", total)
	}
}
