package enginetest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// BenchmarkStep times a step of Adam on 256 random rows of views of the given widths, on one thread
// and on two. The learning rate is 0, so that every step meets the same zeros: those of a new network.
func BenchmarkStep(b *testing.B, widths []int, build func(*nn.Network) Objective) {
	for threads := 1; threads <= 2; threads++ {
		b.Run(fmt.Sprint("threads=", threads), func(b *testing.B) {
			device := cpu.New(threads, backend.Auto)
			defer func() { Must(b, device.Close()) }()
			engine, random := tensor.NewEngine(device), rand.New(rand.NewPCG(1, 2))
			objective := build(nn.NewNetwork(engine, random))
			step, err := nn.NewAdam(engine, 0).NewStep(func(g *tensor.Graph) nn.Loss {
				var batch []*tensor.Tensor
				for _, width := range widths {
					x := matrix.New(256, width)
					for i := range x.Data {
						x.Data[i] = random.Float32()
					}
					batch = append(batch, g.Constant(x))
				}
				return objective(batch)
			})
			if err == nil {
				_, err = step.Run() // The first step pays for touching the memory.
			}
			b.ReportAllocs()
			for err == nil && b.Loop() {
				_, err = step.Run()
			}
			Must(b, err)
		})
	}
}
