package biview

import (
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

// BenchmarkStep times a step of mcmvc-m, at the size of Scene-15.
func BenchmarkStep(b *testing.B) {
	widths := []int{20, 59}
	enginetest.BenchmarkStep(b, widths, func(net *nn.Network) enginetest.Objective {
		n := newNetwork(net, MCMVCM.Settings("", false).(*settings), widths, false)
		return func(batch []*tensor.Tensor) nn.Loss { return n.objective(batch, 1) }
	})
}
