package cpu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/kernel"
)

// randomOps returns operations on a few square matrices and rows, which they read and overwrite in any order.
func randomOps(t *testing.T, d backend.Device, seed uint64) (ops []backend.Op, buffers []*backend.Buffer) {
	const side, count = 144, 5
	random := rand.New(rand.NewPCG(seed, 9))
	for range 2 * count {
		buffer, err := d.Alloc(side * (side + 1))
		if err != nil {
			t.Fatal(err)
		}
		for i := range buffer.Size {
			buffer.Memory.([]float32)[i] = (random.Float32() - 0.5) / 4
		}
		buffers = append(buffers, buffer)
	}
	for range 10 {
		var m, row [count]backend.Matrix
		for i, which := range random.Perm(count) {
			// Now and then a window is shifted, so that its columns are not those of another in its buffer.
			m[i] = backend.Matrix{Buffer: buffers[which], Offset: random.IntN(8) / 7 * 70, Rows: side, Cols: side, Stride: side}
			row[i] = backend.Matrix{Buffer: buffers[count+which], Rows: 1, Cols: side, Stride: side}
		}
		norm := backend.BatchNorm{Out: m[0], X: m[1], Mean: row[0], InvStd: row[1], RunningMean: row[2], RunningVar: row[3], Gamma: row[4], Beta: row[4]}
		choices := []backend.Op{
			backend.MatMul{Out: m[0], A: m[1], B: m[2], Bias: row[0]},
			backend.MatMul{Out: m[0], A: m[1], B: m[2], TransA: true, ReLU: true},
			backend.Map{Func: backend.Gate, Out: m[0], A: m[1], B: m[2], Q: 0.5},
			backend.Map{Func: backend.Sub, Out: m[0], A: m[0], B: row[0]},
			backend.Map{Func: backend.Affine, Out: m[0], A: m[1], P: 0.5},
			backend.Reduce{Func: backend.Add, Out: row[0], A: m[0]},
			backend.Reduce{Func: backend.Max, Out: row[0], A: m[0]},
			norm,
		}
		ops = append(ops, choices[random.IntN(len(choices))])
	}
	return ops, buffers
}

func TestFusionAndThreadsChangeNoResult(t *testing.T) {
	run := func(seed uint64, threads, opsAtOnce int) (values []float32, steps int) {
		d := NewWith(kernel.Best(), threads, backend.F32)
		defer func() { _ = d.Close() }()
		ops, buffers := randomOps(t, d, seed)
		for part := range slices.Chunk(ops, opsAtOnce) {
			compiled, err := d.Compile(part)
			if err != nil || compiled.Run() != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			steps += len(compiled.(*program).steps)
		}
		for _, b := range buffers {
			values = append(values, b.Memory.([]float32)...)
		}
		return values, steps
	}
	saved := 0
	for seed := range uint64(60) {
		want, apart := run(seed, 1, 1)
		got, fused := run(seed, 2+int(seed)%3, 100)
		if !slices.Equal(got, want) {
			t.Errorf("seed %d: the fused program gives other values", seed)
		}
		saved += apart - fused
	}
	if saved < 30 {
		t.Errorf("only %d operations were fused", saved)
	}
}
