package graph

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Fusion is from Wang et al., "Similarity network fusion for aggregating data types on a genomic scale". Each
// view's similarities P become S·P̄·Sᵀ, where P̄ is the mean of the other views' and S holds its own neighbours.
//
// The paper's P is dense. Here a row keeps only its Links largest entries, so memory grows with the number of points.
type Fusion struct {
	// Neighbours is the other points in a row of S, and Links is the most entries in a row of P.
	Neighbours, Links int
	// Width is the paper's μ: the kernel's standard deviation, over the local distance between points.
	Width      float64
	Iterations int
	Threads    int
	// Done is called with the number of iterations that are finished.
	Done func(iterations int)
}

// Fuse returns one graph of two or more views of the same points.
func (f Fusion) Fuse(ctx context.Context, views []matrix.Dense) (Graph, error) {
	team := linear.NewTeam(f.Threads)
	local, full := make([]square, len(views)), make([]square, len(views))
	for v, points := range views {
		nearest, err := Others(ctx, points, max(f.Links-1, f.Neighbours), f.Threads)
		if err != nil {
			return nil, err
		}
		full[v] = f.similarities(nearest)
		local[v] = full[v].local(f.Neighbours)
		full[v].balance()
	}
	for done := range f.Iterations {
		next := make([]square, len(views))
		for v := range views {
			var err error
			if next[v], err = f.spread(ctx, team, local[v], slices.Delete(slices.Clone(full), v, v+1)); err != nil {
				return nil, err
			}
			next[v].balance()
		}
		full = next
		f.Done(done + 1)
	}
	return undirected(ctx, team, full, f.Links)
}

// spread returns S·P·Sᵀ, where P is the sum of the others.
func (f Fusion) spread(ctx context.Context, team linear.Team, s square, others []square) (p square, err error) {
	if p, err = add(ctx, team, f.Links, others...); err != nil {
		return nil, err
	}
	if p, err = s.times(ctx, team, f.Links, p); err != nil {
		return nil, err
	}
	return p.times(ctx, team, f.Links, s.transposed())
}

// similarities is the paper's W without its diagonal. The nearest point comes first in each row.
func (f Fusion) similarities(nearest Neighbours) square {
	reach := make([]float64, len(nearest.Rows))
	for i, distances := range nearest.First(f.Neighbours).Distances {
		for _, distance := range distances {
			reach[i] += float64(distance) / float64(len(distances))
		}
	}
	w := make(square, len(reach))
	for i, others := range nearest.Rows {
		for place, j := range others {
			weight := 1.0
			if distance := float64(nearest.Distances[i][place]); distance > 0 {
				z := distance / (f.Width * (reach[i] + reach[j] + distance) / 3)
				weight = math.Exp(-z * z / 2)
			}
			w[i] = append(w[i], Link{int32(j), float32(weight)})
		}
	}
	return w
}

// local turns similarities into the paper's S: each point with its nearest others, in weights that sum to 1.
func (w square) local(neighbours int) square {
	s := make(square, len(w))
	for i, row := range w {
		s[i] = append([]Link{{int32(i), 1}}, row[:min(neighbours, len(row))]...)
		scaleTo(s[i], 1)
	}
	return s
}

// balance gives half of each row to its own point and half to the others, in place.
func (w square) balance() {
	for i, row := range w {
		row = slices.DeleteFunc(row, func(link Link) bool { return int(link.To) == i })
		scaleTo(row, 0.5)
		w[i] = append(row, Link{int32(i), 0.5})
	}
}

func scaleTo(row []Link, total float64) {
	if sum := (Graph{row}).Degree(0); sum > 0 {
		for place, link := range row {
			row[place].Weight = float32(float64(link.Weight) * total / sum)
		}
	}
}

// undirected adds the matrices, and then the sum's transpose. It leaves out each point's link to itself.
func undirected(ctx context.Context, team linear.Team, parts []square, links int) (Graph, error) {
	sum, err := add(ctx, team, links, parts...)
	if err != nil {
		return nil, err
	}
	both, err := add(ctx, team, len(sum), sum, sum.transposed())
	for i, row := range both {
		both[i] = slices.DeleteFunc(row, func(link Link) bool { return int(link.To) == i })
	}
	return Graph(both), err
}
