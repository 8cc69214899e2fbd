package graph

import (
	"cmp"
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

// normalised is D^-½·W·D^-½.
type normalised struct{ matrix.Sparse }

func (g Graph) normalised() normalised {
	scales := make([]float32, len(g))
	for i := range g {
		if degree := g.Degree(i); degree > 0 {
			scales[i] = float32(1 / math.Sqrt(degree))
		}
	}
	a := matrix.Sparse{Rows: len(g), Cols: len(g), Starts: make([]int, len(g)+1)}
	for i, links := range g {
		for _, link := range slices.SortedStableFunc(slices.Values(links), func(a, b Link) int { return cmp.Compare(a.To, b.To) }) {
			weight := link.Weight * (scales[i] * scales[link.To])
			if last := len(a.Values) - 1; last >= a.Starts[i] && a.Columns[last] == link.To {
				a.Values[last] += weight
			} else {
				a.Columns, a.Values = append(a.Columns, link.To), append(a.Values, weight)
			}
		}
		a.Starts[i+1] = len(a.Values)
	}
	return normalised{a}
}

func (a normalised) solve(ctx context.Context, team linear.Team, count, rounds int, random *rand.Rand) (Spectrum, error) {
	timesGraph := team.SparseProducts(ctx, a.Sparse)
	// Adding the identity makes the eigenvalues positive, so that a vector lost to rounding sorts last.
	shifted := func(vectors matrix.Dense) (matrix.Dense, error) {
		image, err := timesGraph(vectors.Transposed())
		image = image.Transposed()
		linear.AddScaled(image.Data, 1, vectors.Data)
		return image, err
	}
	basis := linear.RandomBasis(count+max(spareVectors, count/4), a.Rows, random)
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
			found := Spectrum{Values: values[:count], Vectors: vectors.Slice(0, count)}
			found.Residual, err = found.residual(shifted)
			return found, err
		}
		previous = values[count-1]
		if basis, err = linear.Iterate(a.chebyshev(ctx, team, values[len(values)-1]), vectors, 1); err != nil {
			return Spectrum{}, err
		}
	}
}

func (s Spectrum) residual(shifted linear.Operator) (largest float64, _ error) {
	rest, err := shifted(s.Vectors)
	for i, value := range s.Values {
		linear.AddScaled(rest.Row(i), float32(-value-1), s.Vectors.Row(i))
		// A vector that was lost to rounding is all zeros, and would leave no residual.
		largest = max(largest, linear.Length(rest.Row(i)), 1-linear.Length(s.Vectors.Row(i)))
	}
	return largest, err
}

// chebyshev returns a polynomial of the graph's matrix that is at most 1 for the
// eigenvalues from -1 to cut, and grows as fast as any can above them.
func (a normalised) chebyshev(ctx context.Context, team linear.Team, cut float64) linear.Operator {
	const blockRows = 256
	cut = min(max(cut, 0), 0.9999)
	centre, radius := float32(cut-1)/2, float32(cut+1)/2
	degree := min(int(math.Acosh(maxFilterGain)/math.Acosh((3-cut)/(cut+1))), maxFilterDegree)
	return func(vectors matrix.Dense) (matrix.Dense, error) {
		// With a column for each vector, one pass over the links serves them all.
		older, old, factor := matrix.New(vectors.Cols, vectors.Rows), vectors.Transposed(), 1/radius
		for range degree {
			err := team.EachBlock(ctx, a.Rows, blockRows, func(_ *linear.Multiplier, from, to int) {
				product := make([]float32, old.Cols)
				for i := from; i < to; i++ {
					kernels.Affine(product, old.Row(i), -centre, 0)
					kernels.AddRows(product, old.Data, a.Columns[a.Starts[i]:a.Starts[i+1]], a.Values[a.Starts[i]:])
					kernels.Affine(product, product, factor, 0)
					kernels.Sub(older.Row(i), product, older.Row(i))
				}
			})
			if err != nil {
				return matrix.Dense{}, err
			}
			older, old, factor = old, older, 2/radius
		}
		return old.Transposed(), nil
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
