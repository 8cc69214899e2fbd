package assess

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	// The test takes from minTested to maxTested samples, each with at most maxLinks neighbours.
	minTested = 20
	maxTested = 1000
	maxLinks  = 20
	// roundingError is the connectivity that float32 cannot tell from none.
	roundingError = 1e-6
	// The separations from which data counts as having clusters. A view alone needs
	// more, since each is one more chance for noise to pass.
	clusteredTogether = 1.6
	clusteredAlone    = 2.5
	// One long axis makes a cloud easy to halve too, but not to cut into severalParts.
	severalParts       = 4
	clusteredInSeveral = 2.2
)

// HasClusters reports whether the views together, or any one alone, fall apart
// clearly more easily than one Gaussian cloud does. Data that is too small to test passes.
func (s *Views) HasClusters(ctx context.Context) (bool, error) {
	type test struct {
		views  []matrix.Dense
		rows   []int
		parts  int
		needed float64
	}
	tests := []test{{s.balanced, s.job.Complete(), 2, clusteredTogether}, {s.balanced, s.job.Complete(), severalParts, clusteredInSeveral}}
	if len(s.balanced) > 1 {
		for v, view := range s.job.Views {
			tests = append(tests, test{s.balanced[v : v+1], view.Rows(), 2, clusteredAlone})
		}
	}
	tests = slices.DeleteFunc(tests, func(t test) bool { return len(t.rows) < minTested })
	for _, t := range tests {
		if separation, err := s.separation(ctx, t.views, t.rows, t.parts); err != nil || separation >= t.needed {
			return err == nil, err
		}
	}
	return len(tests) == 0, nil
}

// separation is how many times better connected a Gaussian cloud is than the given rows of views.
func (s *Views) separation(ctx context.Context, views []matrix.Dense, rows []int, parts int) (float64, error) {
	random := s.job.Random()
	rows = matrix.Sample(rows, maxTested, random)
	observed := make([]matrix.Dense, len(views))
	for v, view := range views {
		observed[v] = matrix.Take(view, rows)
	}
	ofData, err := s.connectivity(ctx, matrix.Join(observed), parts, random)
	if err != nil {
		return 0, err
	}
	ofCloud, err := s.connectivity(ctx, matrix.Join(gaussianLike(observed, random)), parts, random)
	return ofCloud / max(ofData, roundingError), err
}

// connectivity sums the smallest eigenvalues of the Laplacian of the points' neighbour graph,
// one for each part. It is near 0 if that many groups have few links between them.
func (s *Views) connectivity(ctx context.Context, points matrix.Dense, parts int, random *rand.Rand) (float64, error) {
	g, err := graph.OfPoints(ctx, points, min(maxLinks, int(math.Sqrt(float64(points.Rows)))), s.job.Threads)
	if err != nil {
		return 0, err
	}
	spectrum, err := g.Spectrum(ctx, parts, random, s.job.Threads)
	if err != nil {
		return 0, err
	}
	// The first is 0 in any graph.
	var sum float64
	for _, value := range spectrum.Values[1:] {
		sum += 1 - value
	}
	return sum, nil
}

// gaussianLike draws rows from the Gaussian that has the covariance of views, within
// and between them, by mixing their rows with normal weights. A view of unit rows gets unit rows.
func gaussianLike(views []matrix.Dense, random *rand.Rand) []matrix.Dense {
	multiplier := linear.NewMultiplier(1)
	defer multiplier.Close()
	n := views[0].Rows
	mixing := matrix.New(n, n)
	for i := range mixing.Data {
		mixing.Data[i] = float32(random.NormFloat64() / math.Sqrt(float64(n)))
	}
	drawn := make([]matrix.Dense, len(views))
	for v, view := range views {
		drawn[v] = multiplier.AB(mixing, view)
		if hasUnitRows(view) {
			for i := range n {
				linear.Normalise(drawn[v].Row(i))
			}
		}
	}
	return drawn
}

func hasUnitRows(view matrix.Dense) bool {
	for i := range view.Rows {
		if length := linear.Length(view.Row(i)); length > 0 && math.Abs(length-1) > 1e-3 {
			return false
		}
	}
	return true
}
