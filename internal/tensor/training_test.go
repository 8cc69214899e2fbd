package tensor_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// layerGradients returns the gradients of a chain of wide layers, in which half of the units are never on.
func layerGradients(t *testing.T, device backend.Device, mode tensor.Mode) (gradients []matrix.Dense) {
	const width = 256
	engine, random := tensor.NewEngine(device), rand.New(rand.NewPCG(1, 2))
	g := engine.NewGraph(mode)
	h := g.Constant(awayFromZero(random, width, width))
	for layer := range 3 {
		// Every other unit is always off, and the rest are always on, so that no rounding switches one.
		bias := matrix.New(1, width)
		for i := range bias.Data {
			bias.Data[i] = float32(1 - 2*(i%2))
		}
		weight := g.Parameter(engine.VariableOf(awayFromZero(random, width, width)))
		h = h.Linear(weight.Scale(1.0/width), g.Parameter(engine.VariableOf(bias)), layer < 2)
	}
	var stored []*tensor.Variable
	g.Backward(h.Square().Sum(), func(v *tensor.Variable, grad *tensor.Tensor) {
		stored = append(stored, engine.NewVariable(v.Rows, v.Cols))
		g.Store(stored[len(stored)-1], grad)
	})
	enginetest.Must(t, g.Compile().Run())
	for _, v := range stored {
		gradients = append(gradients, v.Dense())
	}
	return gradients
}

func checkClose(t *testing.T, got, want []matrix.Dense, tolerance float64) {
	for i := range want {
		expected := enginetest.Matrix{Dense: want[i]}
		enginetest.CheckMatrix(t, "a gradient", got[i], expected, tolerance*enginetest.Largest(expected))
	}
}

// Only in training may a device leave idle units out of its products.
func TestIdleUnitsChangeNoGradient(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, device backend.Device) {
		checkClose(t, layerGradients(t, device, tensor.Training), layerGradients(t, device, tensor.Inference), 1e-5)
	})
}

func TestBF16RoundsOnlyWideMixes(t *testing.T) {
	exact, rounded := cpu.New(1, backend.F32), cpu.New(1, backend.BF16)
	defer func() { enginetest.Must(t, errors.Join(exact.Close(), rounded.Close())) }()
	for _, c := range []struct {
		rows         int
		exact, round bool
	}{{rows: 128, round: true}, {rows: 127}, {rows: 128, exact: true}} {
		run := func(device backend.Device) []float32 {
			engine := tensor.NewEngine(device)
			g, out := engine.NewGraph(tensor.Inference), engine.NewVariable(c.rows, c.rows)
			x := g.Constant(awayFromZero(rand.New(rand.NewPCG(1, 2)), c.rows, 200))
			g.Exact = c.exact
			g.Store(out, x.Mix(x, true))
			enginetest.Must(t, g.Compile().Run())
			return out.Dense().Data
		}
		if same := slices.Equal(run(rounded), run(exact)); same == c.round {
			t.Errorf("%+v gives float32's result: %v", c, same)
		}
	}
}

func TestBF16RoundsOnlyTheInnerWideLayers(t *testing.T) {
	for _, set := range kernel.Available() {
		t.Run(set.Name, func(t *testing.T) {
			exact, rounded := cpu.NewWith(set, 1, backend.F32), cpu.NewWith(set, 1, backend.BF16)
			defer func() { enginetest.Must(t, errors.Join(exact.Close(), rounded.Close())) }()
			checkClose(t, layerGradients(t, rounded, tensor.Training), layerGradients(t, exact, tensor.Training), 0.01)

			for name, c := range map[string]struct {
				width              int
				data, exact, round bool
			}{"wide": {width: 128, round: true}, "narrow": {width: 127}, "data": {width: 128, data: true}, "exact": {width: 128, exact: true}} {
				run := func(device backend.Device) []float32 {
					engine, random := tensor.NewEngine(device), rand.New(rand.NewPCG(1, 2))
					g, out := engine.NewGraph(tensor.Inference), engine.NewVariable(4, c.width)
					parameter := func(rows, cols int) *tensor.Tensor {
						return g.Parameter(engine.VariableOf(awayFromZero(random, rows, cols)))
					}
					x := parameter(4, 200)
					if g.Exact = c.exact; c.data {
						x = x.Detach()
					}
					g.Store(out, x.Linear(parameter(c.width, 200), parameter(1, c.width), false))
					enginetest.Must(t, g.Compile().Run())
					return out.Dense().Data
				}
				if same := slices.Equal(run(rounded), run(exact)); same == c.round {
					t.Errorf("the %s layer gives float32's result: %v", name, same)
				}
			}
		})
	}
}
