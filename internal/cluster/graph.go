package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Graph links each point to its nearest neighbours, and they to it. A link
// that both ends ask for counts twice.
type Graph struct {
	links [][]int32
	// weights holds 1/√degree.
	weights []float32
}

// NewGraph links each of two or more points to count others, or to all if there are fewer.
func NewGraph(ctx context.Context, points matrix.Dense, count, threads int) (*Graph, error) {
	nearest, err := Others(ctx, points, count, threads)
	if err != nil {
		return nil, err
	}
	g := &Graph{links: make([][]int32, points.Rows), weights: make([]float32, points.Rows)}
	for i, others := range nearest {
		for _, j := range others {
			g.links[i], g.links[j] = append(g.links[i], int32(j)), append(g.links[j], int32(i))
		}
	}
	for i, links := range g.links {
		g.weights[i] = float32(1 / math.Sqrt(float64(len(links))))
	}
	return g, nil
}

// The limits of the eigensolver. A filter's gain is bounded so that float32 still
// holds the weakest vector beside the strongest.
const (
	spareVectors    = 12
	maxFilterRounds = 20
	maxFilterDegree = 60
	maxFilterGain   = 300
	// settled is the change of an eigenvalue in one round under which it is final.
	settled = 1e-5
)

// Spectrum returns the count largest eigenvalues of D^-½·W·D^-½, where W holds
// the links and D the degrees, and their eigenvectors as rows. The first value is
// 1, and a graph that falls into k nearly separate parts has k values near 1.
// count must not exceed the number of points.
//
// This is subspace iteration with a Chebyshev filter, which unlike Lanczos' method
// finds every copy of a repeated eigenvalue.
func (g *Graph) Spectrum(ctx context.Context, count int, random *rand.Rand, threads int) ([]float64, matrix.Dense, error) {
	team := linear.NewTeam(threads)
	// Adding the identity makes the eigenvalues positive, so that a vector lost to rounding sorts last.
	shifted := eachVector(ctx, team, func(dst, x []float32) {
		g.multiply(dst, x)
		linear.AddScaled(dst, 1, x)
	})
	basis := linear.RandomBasis(count+max(spareVectors, count/4), len(g.links), random)
	previous := math.Inf(-1)
	for round := 0; ; round++ {
		values, vectors, err := team[0].Ritz(shifted, basis)
		if err != nil {
			return nil, matrix.Dense{}, err
		}
		for i := range values {
			values[i]--
		}
		if values[count-1]-previous < settled || round == maxFilterRounds {
			return values[:count], vectors.Slice(0, count), nil
		}
		previous = values[count-1]
		filter := eachVector(ctx, team, g.chebyshev(values[len(values)-1]))
		if basis, err = linear.Iterate(filter, vectors, 1); err != nil {
			return nil, matrix.Dense{}, err
		}
	}
}

// chebyshev returns a polynomial of the graph's matrix that is at most 1 for the
// eigenvalues from -1 to cut, and grows as fast as any can above them.
func (g *Graph) chebyshev(cut float64) func(dst, x []float32) {
	cut = min(max(cut, 0), 0.9999)
	centre, radius := (cut-1)/2, (cut+1)/2
	degree := min(int(math.Acosh(maxFilterGain)/math.Acosh((1-centre)/radius)), maxFilterDegree)
	return func(dst, x []float32) {
		older, old, product := make([]float32, len(x)), slices.Clone(x), make([]float32, len(x))
		factor := float32(1 / radius)
		for range degree {
			g.multiply(product, old)
			for i := range older {
				older[i] = factor*(product[i]-float32(centre)*old[i]) - older[i]
			}
			older, old, factor = old, older, float32(2/radius)
		}
		copy(dst, old)
	}
}

// multiply sets dst to D^-½·W·D^-½·x.
func (g *Graph) multiply(dst, x []float32) {
	for i, links := range g.links {
		var sum float32
		for _, j := range links {
			sum += g.weights[j] * x[j]
		}
		dst[i] = g.weights[i] * sum
	}
}

func eachVector(ctx context.Context, team linear.Team, apply func(dst, x []float32)) linear.Operator {
	return func(vectors matrix.Dense) (matrix.Dense, error) {
		image := matrix.New(vectors.Dims())
		return image, team.Each(ctx, vectors.Rows, func(_ *linear.Multiplier, i int) { apply(image.Row(i), vectors.Row(i)) })
	}
}

// Coordinates turns the first k of Spectrum's vectors into a unit row for each point.
func Coordinates(vectors matrix.Dense, k int) matrix.Dense {
	coordinates := matrix.New(vectors.Cols, k)
	for i := range coordinates.Rows {
		for j := range k {
			coordinates.Row(i)[j] = vectors.Row(j)[i]
		}
		linear.Normalise(coordinates.Row(i))
	}
	return coordinates
}
