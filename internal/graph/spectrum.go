package graph

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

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

// maxResidual is the residual up to which eigenvectors count as converged. Those that settle have a tenth of it or less.
const maxResidual = 0.02

// Spectrum holds the largest eigenvalues of D^-½·W·D^-½, where W holds a graph's weights and D its degrees.
type Spectrum struct {
	// Values starts with 1. A graph that falls into k nearly separate parts has k values near 1.
	Values []float64
	// Vectors has a row for each value.
	Vectors matrix.Dense
	// Residual is the largest length of A·x − λ·x among them. Some eigenvalue lies that near to each λ.
	Residual float64
}

// Err is nil if the eigenvectors have converged. Otherwise they are still the best that were found, and a user should be told.
func (s Spectrum) Err() error {
	if s.Residual <= maxResidual {
		return nil
	}
	return fault.Failure.Errorf("the eigenvectors of the neighbour graph did not converge (their residual is %.2g)", s.Residual)
}

// Spectrum returns count eigenvalues and eigenvectors, at most one for each node.
//
// This is subspace iteration with a Chebyshev filter, which unlike Lanczos' method
// finds every copy of a repeated eigenvalue.
func (g Graph) Spectrum(ctx context.Context, count int, random *rand.Rand, threads int) (Spectrum, error) {
	return g.normalised().solve(ctx, linear.NewTeam(threads), count, maxFilterRounds, random)
}

// normalised is D^-½·W·D^-½: its links hold W·D^-½, and scales holds the other factor.
type normalised struct {
	links  Graph
	scales []float32
}

func (g Graph) normalised() normalised {
	a := normalised{make(Graph, len(g)), make([]float32, len(g))}
	for i := range g {
		if degree := g.Degree(i); degree > 0 {
			a.scales[i] = float32(1 / math.Sqrt(degree))
		}
	}
	for i, links := range g {
		a.links[i] = make([]Link, len(links))
		for place, link := range links {
			a.links[i][place] = Link{link.To, link.Weight * a.scales[link.To]}
		}
	}
	return a
}

func (a normalised) solve(ctx context.Context, team linear.Team, count, rounds int, random *rand.Rand) (Spectrum, error) {
	// Adding the identity makes the eigenvalues positive, so that a vector lost to rounding sorts last.
	shifted := eachVector(ctx, team, func(dst, x []float32) {
		a.multiply(dst, x)
		linear.AddScaled(dst, 1, x)
	})
	basis := linear.RandomBasis(count+max(spareVectors, count/4), len(a.links), random)
	previous := math.Inf(-1)
	for round := 0; ; round++ {
		values, vectors, err := team[0].Ritz(shifted, basis)
		if err != nil {
			return Spectrum{}, err
		}
		for i := range values {
			values[i]--
		}
		if values[count-1]-previous < settled || round == rounds {
			return Spectrum{values[:count], vectors.Slice(0, count), a.residual(values[:count], vectors)}, nil
		}
		previous = values[count-1]
		filter := eachVector(ctx, team, a.chebyshev(values[len(values)-1]))
		if basis, err = linear.Iterate(filter, vectors, 1); err != nil {
			return Spectrum{}, err
		}
	}
}

func (a normalised) residual(values []float64, vectors matrix.Dense) (largest float64) {
	rest := make([]float32, vectors.Cols)
	for i, value := range values {
		a.multiply(rest, vectors.Row(i))
		linear.AddScaled(rest, float32(-value), vectors.Row(i))
		// A vector that was lost to rounding is all zeros, and would leave no residual.
		largest = max(largest, linear.Length(rest), 1-linear.Length(vectors.Row(i)))
	}
	return largest
}

// chebyshev returns a polynomial of the graph's matrix that is at most 1 for the
// eigenvalues from -1 to cut, and grows as fast as any can above them.
func (a normalised) chebyshev(cut float64) func(dst, x []float32) {
	cut = min(max(cut, 0), 0.9999)
	centre, radius := (cut-1)/2, (cut+1)/2
	degree := min(int(math.Acosh(maxFilterGain)/math.Acosh((1-centre)/radius)), maxFilterDegree)
	return func(dst, x []float32) {
		older, old, product := make([]float32, len(x)), slices.Clone(x), make([]float32, len(x))
		factor := float32(1 / radius)
		for range degree {
			a.multiply(product, old)
			for i := range older {
				older[i] = factor*(product[i]-float32(centre)*old[i]) - older[i]
			}
			older, old, factor = old, older, float32(2/radius)
		}
		copy(dst, old)
	}
}

// multiply sets dst to D^-½·W·D^-½·x.
func (a normalised) multiply(dst, x []float32) {
	for i, links := range a.links {
		var sum float32
		for _, link := range links {
			sum += link.Weight * x[link.To]
		}
		dst[i] = a.scales[i] * sum
	}
}

func eachVector(ctx context.Context, team linear.Team, apply func(dst, x []float32)) linear.Operator {
	return func(vectors matrix.Dense) (matrix.Dense, error) {
		image := matrix.New(vectors.Dims())
		return image, team.Each(ctx, vectors.Rows, func(_ *linear.Multiplier, i int) { apply(image.Row(i), vectors.Row(i)) })
	}
}

// Coordinates turns the first k vectors into a unit row for each node.
func (s Spectrum) Coordinates(k int) matrix.Dense {
	coordinates := matrix.New(s.Vectors.Cols, k)
	for i := range coordinates.Rows {
		for j := range k {
			coordinates.Row(i)[j] = s.Vectors.Row(j)[i]
		}
		linear.Normalise(coordinates.Row(i))
	}
	return coordinates
}
