package loss

import (
	"math"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/backend/cpu"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

func TestInfoNCEFollowsItsFormula(t *testing.T) {
	device := cpu.New(1, backend.F32)
	t.Cleanup(func() { enginetest.Must(t, device.Close()) })
	engine := tensor.NewEngine(device)
	g, out := engine.NewGraph(tensor.Inference), engine.NewVariable(2, 1)
	g.Store(out, InfoNCE(g.Identity(2), g.Constant(matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 2, 0, 0.5}}), 0.5))
	enginetest.Must(t, g.Compile().Run())
	// The logits are (2, 0) and (4, 1).
	for i, want := range []float64{math.Log1p(math.Exp(-2)), math.Log1p(math.Exp(3))} {
		if got := out.Dense().Data[i]; math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("row %d has a loss of %v, want %v", i, got, want)
		}
	}
}
