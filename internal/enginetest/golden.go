package enginetest

import (
	"embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

//go:embed golden/*.json
var files embed.FS

// Tolerance is the relative error allowed. Plain float32 lands within 3e-6.
const Tolerance = 1e-4

// Matrix is a tensor of a golden file. A vector is read as one row.
type Matrix struct{ matrix.Dense }

// UnmarshalJSON reads {"shape", "data"}.
func (m *Matrix) UnmarshalJSON(text []byte) error {
	var raw struct {
		Shape []int
		Data  []float32
	}
	if err := json.Unmarshal(text, &raw); err != nil {
		return err
	}
	cols := raw.Shape[len(raw.Shape)-1]
	m.Dense = matrix.Dense{Rows: len(raw.Data) / cols, Cols: cols, Data: raw.Data}
	return nil
}

// Golden is what every golden file holds: a tiny network, one batch, and the values
// that PyTorch gives in float64.
type Golden struct {
	Inputs     []Matrix
	Parameters map[string]Matrix
	Terms      map[string]float64
	Gradients  map[string]Matrix
	AdamRate   float64 `json:"adam_lr"`
	// Totals holds the loss before each of ten steps on the same batch.
	Totals []float64
}

// Load reads a golden file into a Golden, or into a struct that embeds one and has
// fields for the rest of that file.
func Load(t *testing.T, name string, into any) {
	t.Helper()
	text, err := files.ReadFile("golden/" + name + ".json")
	Must(t, err)
	Must(t, json.Unmarshal(text, into))
}

// SetParameters overwrites a network's variables.
func SetParameters(t *testing.T, network *nn.Network, values map[string]Matrix) {
	t.Helper()
	for name, value := range values {
		v := network.Variables()[name]
		if v == nil || v.Rows != value.Rows || v.Cols != value.Cols {
			t.Fatalf("the network has no %d×%d variable %s", value.Rows, value.Cols, name)
		}
		v.Set(value.Data)
	}
}

// Constants puts matrices into a graph.
func Constants(g *tensor.Graph, values []Matrix) []*tensor.Tensor {
	tensors := make([]*tensor.Tensor, len(values))
	for i, value := range values {
		tensors[i] = g.Constant(value.Dense)
	}
	return tensors
}

// Objective traces the loss of a batch.
type Objective func(batch []*tensor.Tensor) nn.Loss

// CheckPass sets the network's parameters, and checks the terms and gradients of
// one pass in training mode. It updates nothing but running statistics.
func (c *Golden) CheckPass(t *testing.T, network *nn.Network, objective Objective) {
	t.Helper()
	SetParameters(t, network, c.Parameters)
	engine := network.Engine()
	g := engine.NewGraph(tensor.Training)
	loss := objective(Constants(g, c.Inputs))
	meter, gradients := nn.NewMeter(engine, loss), map[*tensor.Variable]*tensor.Variable{}
	g.Backward(loss.Total(), func(parameter *tensor.Variable, grad *tensor.Tensor) {
		gradients[parameter] = engine.NewVariable(parameter.Rows, parameter.Cols)
		g.Store(gradients[parameter], grad)
	})
	Must(t, g.Compile().Run())

	terms, err := meter.Read()
	Must(t, err)
	if len(terms) != len(c.Terms) || len(gradients) != len(c.Gradients) {
		t.Fatalf("%d terms and %d gradients, want %d and %d", len(terms), len(gradients), len(c.Terms), len(c.Gradients))
	}
	for _, term := range terms {
		checkValue(t, term.Name, term.Value, c.Terms[strings.ReplaceAll(term.Name, "-", "_")])
	}
	scale := Largest(slices.Collect(maps.Values(c.Gradients))...)
	for name, want := range c.Gradients {
		CheckMatrix(t, "gradient of "+name, gradients[network.Variables()[name]].Dense(), want, Tolerance*scale)
	}
}

// CheckSteps sets the network's parameters, and checks the loss before each of ten steps of Adam.
func (c *Golden) CheckSteps(t *testing.T, network *nn.Network, objective Objective) {
	t.Helper()
	SetParameters(t, network, c.Parameters)
	var loss nn.Loss
	step, err := nn.NewAdam(network.Engine(), c.AdamRate).NewStep(func(g *tensor.Graph) nn.Loss {
		loss = objective(Constants(g, c.Inputs))
		return loss
	})
	Must(t, err)
	for _, want := range c.Totals {
		terms, err := step.Run()
		Must(t, err)
		total := 0.0
		for i, term := range terms {
			total += loss[i].Weight * term.Value
		}
		checkValue(t, "total", total, want)
	}
}

func checkValue(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= Tolerance*math.Abs(want)) {
		t.Errorf("%s is %.8g, want %.8g", name, got, want)
	}
}

// Largest returns the largest magnitude in some matrices.
func Largest(matrices ...Matrix) float64 {
	largest := 0.0
	for _, m := range matrices {
		for _, x := range m.Data {
			largest = max(largest, math.Abs(float64(x)))
		}
	}
	return largest
}

// CheckMatrix checks that each element is within an absolute tolerance.
func CheckMatrix(t *testing.T, name string, got matrix.Dense, want Matrix, tolerance float64) {
	t.Helper()
	if got.Rows != want.Rows || got.Cols != want.Cols {
		t.Fatalf("%s is %d×%d, want %d×%d", name, got.Rows, got.Cols, want.Rows, want.Cols)
	}
	for i, x := range got.Data {
		if !(math.Abs(float64(x-want.Data[i])) <= tolerance) {
			t.Errorf("%s: element %d is %g, want %g", name, i, x, want.Data[i])
			return
		}
	}
}
