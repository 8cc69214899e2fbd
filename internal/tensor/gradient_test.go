package tensor_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

type x = []*tensor.Tensor

type operation struct {
	shapes [][2]int
	trace  func(x x) *tensor.Tensor
}

func operations(engine *tensor.Engine) map[string]operation {
	m, row, column, scalar := [2]int{4, 5}, [2]int{1, 5}, [2]int{4, 1}, [2]int{1, 1}
	one := func(f func(*tensor.Tensor) *tensor.Tensor) operation {
		return operation{[][2]int{m}, func(x x) *tensor.Tensor { return f(x[0]) }}
	}
	two := func(a, b [2]int, f func(a, b *tensor.Tensor) *tensor.Tensor) operation {
		return operation{[][2]int{a, b}, func(x x) *tensor.Tensor { return f(x[0], x[1]) }}
	}
	type T = tensor.Tensor
	ops := map[string]operation{
		"neg": one((*T).Neg), "square": one((*T).Square), "exp": one((*T).Exp),
		"softplus": one((*T).Softplus), "sigmoid": one((*T).Sigmoid), "transpose": one((*T).Transpose),
		"row sums": one((*T).RowSums), "column sums": one((*T).ColumnSums), "sum": one((*T).Sum),
		"row means": one((*T).RowMeans), "column means": one((*T).ColumnMeans), "mean": one((*T).Mean),
		"softmax": one((*T).Softmax), "log-sum-exp": one((*T).LogSumExp),
		"unit rows": one((*T).UnitRows), "unit columns": one((*T).UnitColumns),
		"log":        one(func(a *T) *T { return a.Affine(1, 2).Log() }),
		"sqrt":       one(func(a *T) *T { return a.Affine(-1, 2).Sqrt() }),
		"at least":   one(func(a *T) *T { return a.AtLeast(0.1) }),
		"leaky ReLU": one(func(a *T) *T { return a.LeakyReLU(0.2) }),
		"dropout":    one(func(a *T) *T { return a.Dropout(0.3) }),
		"block":      one(func(a *T) *T { return a.Block(1, 2, 2, 3) }),
		"used twice": one(func(a *T) *T { return a.Mul(a.Exp()).DotT(a) }),
		"dot":        two(m, [2]int{5, 3}, (*T).Dot), "dot transposed": two(m, [2]int{3, 5}, (*T).DotT), "transposed dot": two(m, [2]int{4, 3}, (*T).TDot),
		"join":        two(m, column, func(a, b *T) *T { return tensor.Join(a, b, a) }),
		"stack":       two(row, m, func(a, b *T) *T { return tensor.Stack(a, b) }),
		"linear":      {[][2]int{{4, 3}, {5, 3}, row}, func(x x) *T { return x[0].Linear(x[1], x[2], false) }},
		"linear ReLU": {[][2]int{{4, 3}, {5, 3}, row}, func(x x) *T { return x[0].Linear(x[1].Scale(0.05), x[2], true) }},
		"layer norm":  {[][2]int{m, row, row}, func(x x) *T { return x[0].LayerNorm(x[1], x[2]) }},
		"batch norm": {[][2]int{m, row, row}, func(x x) *T {
			return x[0].BatchNorm(x[1].Scale(0.1), x[2], engine.NewVariable(1, 5), engine.NewVariable(1, 5), 0.2)
		}},
	}
	for name, f := range map[string]func(a, b *T) *T{"add": (*T).Add, "sub": (*T).Sub, "mul": (*T).Mul, "div": (*T).Div} {
		ops[name], ops[name+" row"], ops[name+" to scalar"] = two(m, m, f), two(m, row, f), two(scalar, m, f)
		ops[name+" column and row"] = two(column, row, f)
	}
	return ops
}

// awayFromZero returns values that keep clear of the kinks and poles.
func awayFromZero(random *rand.Rand, rows, cols int) matrix.Dense {
	m := matrix.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = (0.4 + random.Float32()) * float32(1-2*random.IntN(2))
	}
	return m
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, device backend.Device) {
		engine := tensor.NewEngine(device)
		for name, op := range operations(engine) {
			t.Run(name, func(t *testing.T) { checkGradients(t, engine, op) })
		}
	})
}

func checkGradients(t *testing.T, engine *tensor.Engine, op operation) {
	random, g := rand.New(rand.NewPCG(5, 6)), engine.NewGraph(tensor.Training)
	var inputs x
	gradients := map[*tensor.Variable]*tensor.Variable{}
	for _, shape := range op.shapes {
		v := engine.VariableOf(awayFromZero(random, shape[0], shape[1]))
		inputs, gradients[v] = append(inputs, g.Parameter(v)), engine.NewVariable(shape[0], shape[1])
	}
	out, stored := op.trace(inputs), engine.NewVariable(1, 1)
	loss := out.Mul(g.Constant(awayFromZero(random, out.Rows(), out.Cols()))).Sum()
	g.Store(stored, loss)
	g.Backward(loss, func(v *tensor.Variable, grad *tensor.Tensor) { g.Store(gradients[v], grad) })
	program := g.Compile()
	defer program.Free()

	for v, gradient := range gradients {
		values := v.Dense().Data
		lossWith := func(i int, value float32) float64 {
			values[i] = value
			v.Set(values)
			enginetest.Must(t, program.Run())
			return float64(stored.Dense().Data[0])
		}
		for i, value := range v.Dense().Data {
			const step = 1. / 128
			want := (lossWith(i, value+step) - lossWith(i, value-step)) / (2 * step)
			lossWith(i, value)
			if got := float64(gradient.Dense().Data[i]); !(math.Abs(got-want) <= 2e-3*(1+math.Abs(want))) {
				t.Fatalf("element %d of a %d×%d input: gradient %g, finite difference %g", i, v.Rows, v.Cols, got, want)
			}
		}
	}
}

func TestDropoutKeepsTheMeanAndFollowsTheSeed(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, device backend.Device) {
		engine := tensor.NewEngine(device)
		g, stored := engine.NewGraph(tensor.Training), engine.NewVariable(100, 256)
		g.Store(stored, g.Full(100, 256, 1).Dropout(0.25))
		program := g.Compile()
		for _, seed := range []uint32{1, math.MaxUint32} {
			engine.SeedNoise(seed)
			enginetest.Must(t, program.Run())
			mean := 0.0
			for i, value := range stored.Dense().Data {
				if dropped := backend.NewNoise(seed, 0).At(uint32(i)) < 0.25; dropped != (value == 0) {
					t.Fatalf("seed %d: element %d is %g", seed, i, value)
				}
				mean += float64(value) / 25600
			}
			if math.Abs(mean-1) > 0.015 {
				t.Errorf("seed %d: the mean is %g", seed, mean)
			}
		}
	})
}
