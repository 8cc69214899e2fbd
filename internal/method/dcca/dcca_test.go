package dcca

import (
	"math"
	"testing"

	"github.com/facetclust/facet/internal/backend"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method/methodtest"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/tensor"
)

func TestGolden(t *testing.T) {
	for m, weight := range map[variant]string{DCCA: "0", DCCAE: "0.3"} {
		var golden enginetest.Golden
		enginetest.Load(t, m.name, &golden)
		job := methodtest.Job(t, m, "hidden=12,9", "latent=3", "reconstruction="+weight)
		enginetest.OnEachDevice(t, func(t *testing.T, device backend.Device) {
			net := nn.NewNetwork(tensor.NewEngine(device), job.Random())
			n := newNetwork(net, job.Settings.(*settings), job.Widths()[:2])
			golden.CheckPass(t, net, n.objective)
			golden.CheckSteps(t, net, n.objective)
		})
	}
}

func TestEitherViewAloneFindsTheClasses(t *testing.T) {
	for _, m := range []variant{DCCA, DCCAE} {
		job := methodtest.Job(t, m, "latent=2", "epochs=10")
		job.Views = job.Views[:2]
		for i := 0; i < job.Samples(); i += 10 {
			job.Views[0].Present[i], job.Views[1].Present[i+1] = false, false
		}
		methodtest.ExpectClasses(t, m, job)
	}
}

// A point and its squared length are uncorrelated, so no linear analysis relates them.
func TestTrainingFindsACorrelationThatIsNotLinear(t *testing.T) {
	job := methodtest.Job(t, DCCA, "latent=1", "epochs=40")
	job.Views = job.Views[:2]
	points := matrix.Collect(job.Views[0].Values).Left(2)
	random := job.Random()
	for i := range points.Data {
		points.Data[i] = float32(random.NormFloat64())
	}
	job.Views[0].Values, job.Views[1].Values = points, matrix.Dense{Rows: points.Rows, Cols: 1, Data: linear.SquaredLengths(points)}
	// The mean of two variates with a variance of 1 and a correlation of ρ has a variance of (1 + ρ) / 2.
	embedding := methodtest.Fit(t, DCCA, job).Embedding.Data
	if correlation := 2*linear.Dot(embedding, embedding)/float64(len(embedding)-1) - 1; math.Abs(correlation-1) > 0.05 {
		t.Errorf("the correlation is %.3f", correlation)
	}
}
