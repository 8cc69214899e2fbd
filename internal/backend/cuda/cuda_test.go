//go:build cuda && linux

package cuda

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

func open(t *testing.T, precision backend.Precision) backend.Device {
	t.Helper()
	if os.Getenv("FACET_TEST_DEVICE") != "cuda" {
		t.Skip("FACET_TEST_DEVICE=cuda runs this on a GPU")
	}
	d, err := Open(precision)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func TestNoDriverNamesTheCPU(t *testing.T) {
	if loadDriver() == nil {
		t.Skip("this machine has a driver")
	}
	if _, err := Open(backend.Auto); err == nil || !strings.Contains(err.Error(), "no NVIDIA driver") || !strings.Contains(err.Error(), "--device cpu") {
		t.Fatalf("got %v", err)
	}
}

func TestTooLittleMemoryNamesTheCPU(t *testing.T) {
	d := open(t, backend.Auto)
	if _, err := d.Alloc(1 << 38); !errors.Is(err, errOutOfMemory) || !strings.Contains(err.Error(), "--device cpu") {
		t.Fatalf("got %v", err)
	}
	if _, err := d.Alloc(1); err != nil {
		t.Fatalf("the device is unusable afterwards: %v", err)
	}
}

func TestKernelsCompile(t *testing.T) {
	if err := loadRTC(13000); err != nil {
		t.Skip(err)
	}
	if image, err := compileKernels("sm_80"); err != nil || !strings.Contains(string(image), "batch_norm_grad") {
		t.Fatalf("no kernels: %v", err)
	}
}

func TestOperationsWaitForTheirOperandsOnly(t *testing.T) {
	var m [4]backend.Matrix
	for i := range m {
		m[i].Buffer = &backend.Buffer{}
	}
	got := dependencies([]backend.Op{
		backend.Map{Out: m[0]},
		backend.Map{Out: m[1], A: m[0]},
		backend.Map{Out: m[2], A: m[0]},
		backend.Map{Out: m[3]},
		backend.Map{Out: m[0], A: m[1]},
	})
	if want := [][]int{nil, {0}, {0}, nil, {0, 1, 2}}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// train runs a network with every operation, wide enough for many blocks of threads,
// and returns its output after some steps.
func train(t *testing.T, device backend.Device, steps int) []float32 {
	t.Helper()
	random, engine := rand.New(rand.NewPCG(1, 2)), tensor.NewEngine(device)
	data := matrix.New(4000, 301)
	for i := range data.Data {
		data.Data[i] = random.Float32()
	}
	net, tables := nn.NewNetwork(engine, random), []*tensor.Table{engine.NewTable(data)}
	encoder := net.MLP("encoder", []int{301, 512, 1000, 77}, nn.Activation{BatchNorm: true, Slope: 0.1})
	decoder := net.MLP("decoder", []int{77, 1024, 301}, nn.Activation{})
	rebuild := func(x *tensor.Tensor) *tensor.Tensor { return decoder.Apply(encoder.Apply(x).Softmax().Dropout(0.2)) }
	trainer := nn.Trainer{Adam: nn.NewAdam(engine, 1e-4), Random: random, Progress: func(nn.Progress) {}}
	err := trainer.Train(t.Context(), nn.Stage{
		Epochs: steps, Tables: tables, Rows: random.Perm(4000)[:333], BatchSize: 333,
		Objective: func(x []*tensor.Tensor, _ int) nn.Loss {
			return nn.Loss{{Weight: 1, Value: rebuild(x[0]).Sub(x[0]).Square().Mean()}}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	out, err := nn.Evaluate(t.Context(), engine, tables, func(x []*tensor.Tensor) []*tensor.Tensor { return []*tensor.Tensor{rebuild(x[0])} })
	if err != nil {
		t.Fatal(err)
	}
	return out[0].Data
}

func TestEachPrecisionFollowsTheCPUAndRepeatsExactly(t *testing.T) {
	host := cpu.New(2)
	defer func() { _ = host.Close() }()
	// The least error shows that the precision is really used.
	for precision, bounds := range map[backend.Precision][2]float64{backend.F32: {0, 3e-5}, backend.Auto: {3e-5, 2e-3}, backend.BF16: {5e-4, 2e-2}} {
		got, want := train(t, open(t, precision), 5), train(t, host, 5)
		var squaredError, squares float64
		for i, x := range want {
			squaredError, squares = squaredError+math.Pow(float64(got[i]-x), 2), squares+math.Pow(float64(x), 2)
		}
		relative := math.Sqrt(squaredError / squares)
		t.Logf("%s: relative error %.2g", precision, relative)
		if !(bounds[0] <= relative && relative <= bounds[1]) {
			t.Errorf("%s: the relative error is %g, outside %v", precision, relative, bounds)
		}
		if !reflect.DeepEqual(train(t, open(t, precision), 100), train(t, open(t, precision), 100)) {
			t.Errorf("%s: two runs differ", precision)
		}
	}
}
