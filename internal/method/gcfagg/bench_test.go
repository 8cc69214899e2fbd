package gcfagg

import (
	"testing"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/nn"
)

// BenchmarkStep times a contrast step, at the size of MNIST-USPS.
func BenchmarkStep(b *testing.B) {
	widths := []int{784, 784}
	enginetest.BenchmarkStep(b, widths, func(net *nn.Network) enginetest.Objective {
		return newNetwork(net, GCFAgg.Settings("", false).(*settings), widths).contrast
	})
}
