package baseline

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/facetclust/facet/internal/enginetest"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method/methodtest"
)

func widened(m matrix.Dense) *mat.Dense {
	wide := mat.NewDense(m.Rows, m.Cols, nil)
	wide.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, wide)
	return wide
}

// relatedViews are noisy mixtures of the same three factors, of unequal strength.
func relatedViews(widths ...int) (views []matrix.Source) {
	random := linear.NewRandom(1)
	normal := func(rows, cols int) matrix.Dense {
		m := matrix.New(rows, cols)
		for i := range m.Data {
			m.Data[i] = float32(random.NormFloat64())
		}
		return m
	}
	factors := normal(200, 3)
	for _, width := range widths {
		view, loadings := normal(factors.Rows, width), normal(factors.Cols, width)
		for i := range view.Rows {
			for f, x := range factors.Row(i) {
				linear.AddScaled(view.Row(i), x/float32(f+1), loadings.Row(f))
			}
		}
		views = append(views, view)
	}
	return views
}

// directCCA solves B⁻¹·C·w = λ·w as a general eigenproblem, with no whitening, and returns the mean of the views' projections.
func directCCA(t *testing.T, views []matrix.Dense, ridge float64, count int) (projections []*mat.VecDense) {
	joined := matrix.Join(views)
	linear.Centre(joined)
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, widened(joined), nil)
	between, within, start := mat.DenseCopyOf(&covariance), mat.NewDense(joined.Cols, joined.Cols, nil), 0
	for _, view := range views {
		end := start + view.Cols
		own := between.Slice(start, end, start, end).(*mat.Dense)
		within.Slice(start, end, start, end).(*mat.Dense).Copy(own)
		for j := start; j < end; j++ {
			within.Set(j, j, within.At(j, j)+ridge*own.Trace()/float64(view.Cols))
		}
		own.Zero()
		start = end
	}
	var problem mat.Dense
	enginetest.Must(t, problem.Solve(within, between))
	var eigen mat.Eigen
	if !eigen.Factorize(&problem, mat.EigenRight) {
		t.Fatal("no eigenvectors")
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b complex128) int { return cmp.Compare(real(b), real(a)) })[:count] {
		w, projection := mat.NewVecDense(joined.Cols, nil), &mat.VecDense{}
		for j := range joined.Cols {
			w.SetVec(j, real(vectors.At(j, slices.Index(values, value))))
		}
		projection.MulVec(widened(joined), w)
		projection.ScaleVec(1/math.Sqrt(float64(len(views))*mat.Inner(w, within, w)), projection)
		projections = append(projections, projection)
	}
	return projections
}

func TestCCAMatchesADirectEigendecomposition(t *testing.T) {
	for _, widths := range [][]int{{5, 12}, {6, 4, 15}} {
		for _, ridge := range []float64{0.001, 1} {
			job := newJob(CCA, 4, relatedViews(widths...)...)
			job.Settings.(*ccaSettings).Ridge = ridge
			fitted := methodtest.Fit(t, CCA, job)
			views, err := fitted.Job.BalancedViews(t.Context())
			enginetest.Must(t, err)
			for c, want := range directCCA(t, views, ridge, job.K-1) {
				got, gap := widened(fitted.Embedding).ColView(c), &mat.VecDense{}
				// An eigenvector has no sign.
				gap.AddScaledVec(want, -math.Copysign(1, mat.Dot(got, want)), got)
				if largest := gap.Norm(math.Inf(1)); !(largest < 1e-4) {
					t.Errorf("with widths %v and a ridge of %v, direction %d is off by %g", widths, ridge, c+1, largest)
				}
			}
		}
	}
}
