package biview

import (
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// BenchmarkStep times one step of mcmvc-m at its full size, on two threads.
func BenchmarkStep(b *testing.B) {
	device := cpu.New(2, backend.F32)
	defer func() { _ = device.Close() }()
	engine, random, widths := tensor.NewEngine(device), method.Job{}.Random(), []int{20, 59}
	n := newNetwork(nn.NewNetwork(engine, random), MCMVCM.Settings("", false).(*settings), widths, false)
	step, err := nn.NewAdam(engine, 1e-3).NewStep(func(g *tensor.Graph) nn.Loss {
		var batch []*tensor.Tensor
		for _, width := range widths {
			x := matrix.New(256, width)
			for i := range x.Data {
				x.Data[i] = random.Float32()
			}
			batch = append(batch, g.Constant(x))
		}
		return n.objective(batch, 1)
	})
	if err == nil {
		_, err = step.Run() // The first step pays for touching the memory.
	}
	b.ReportAllocs()
	for err == nil && b.Loop() {
		_, err = step.Run()
	}
	if err != nil {
		b.Fatal(err)
	}
}
