package multilevel

import (
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/nn"
)

// BenchmarkStep times a contrast step of mcmvc+, at the size of MNIST-USPS.
func BenchmarkStep(b *testing.B) {
	widths := []int{784, 784}
	enginetest.BenchmarkStep(b, widths, func(net *nn.Network) enginetest.Objective {
		return newNetwork(net, MCMVCPlus.Settings("", false).(*settings), widths, 10).contrast
	})
}
