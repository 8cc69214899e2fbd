package baseline

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/matrix"
)

// directKernel is the paper's normalised Gaussian kernel, in float64.
func directKernel(points matrix.Dense) *mat.Dense {
	k := mat.NewDense(points.Rows, points.Rows, nil)
	var squares []float64
	k.Apply(func(i, j int, _ float64) float64 {
		square := cluster.SquaredDistance(points.Row(i), points.Row(j))
		if j < i {
			squares = append(squares, square)
		}
		return square
	}, k)
	slices.Sort(squares)
	k.Apply(func(_, _ int, square float64) float64 { return math.Exp(-square / 2 / squares[len(squares)/2]) }, k)
	var normalised mat.Dense
	normalised.Apply(func(i, j int, x float64) float64 {
		return x / math.Sqrt(floats.Sum(k.RawRowView(i))*floats.Sum(k.RawRowView(j)))
	}, k)
	return &normalised
}

// projector returns UUᵀ for the count leading eigenvectors U of a symmetric matrix.
func projector(t *testing.T, m *mat.Dense, count int) *mat.Dense {
	n := m.RawMatrix().Rows
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, m.RawMatrix().Data), true) {
		t.Fatal("no eigenvectors")
	}
	var vectors, product mat.Dense
	eigen.VectorsTo(&vectors)
	leading := vectors.Slice(0, n, n-count, n)
	product.Mul(leading, leading.T())
	return &product
}

func TestCoRegMatchesTheDenseAlternation(t *testing.T) {
	const k, rows = 3, 80
	job := newJob(CoReg, k, relatedViews(5, 7)...)
	s := job.Settings.(*coregSettings)
	s.Agreement, s.Iterations = 0.05, 4
	var views []matrix.Dense
	var kernels, want []*mat.Dense
	for v, source := range job.Sources() {
		views = append(views, matrix.Collect(source).Slice(0, rows))
		kernels = append(kernels, directKernel(views[v]))
		want = append(want, projector(t, kernels[v], k))
	}
	alone := want[0]
	for range s.Iterations {
		for v := range views {
			var pulled mat.Dense
			pulled.Scale(s.Agreement, want[1-v])
			pulled.Add(&pulled, kernels[v])
			want[v] = projector(t, &pulled, k)
		}
	}
	if mat.EqualApprox(alone, want[0], 0.01) {
		t.Fatal("the agreement changes too little for this test")
	}
	leading, err := s.coregularise(t.Context(), job, views)
	enginetest.Must(t, err)
	for v, vectors := range leading {
		var got mat.Dense
		if got.Mul(widened(vectors).T(), widened(vectors)); !mat.EqualApprox(&got, want[v], 1e-3) {
			t.Errorf("the eigenvectors of view %d span another space", v+1)
		}
	}
}
