package graph

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Metric says what makes a candidate near to a query.
type Metric int

const (
	// InnerProduct is nearest where it is largest.
	InnerProduct Metric = iota
	// Euclidean is the distance, for points that lie around the origin.
	Euclidean
)

// The nearest c to q has the largest q·c − |c|²/2, so one more column makes a distance an inner product.
func (m Metric) queries(points matrix.Dense) matrix.Dense {
	if m == InnerProduct {
		return points
	}
	return withColumn(points, slices.Repeat([]float32{-0.5}, points.Rows))
}

func (m Metric) candidates(points matrix.Dense) matrix.Dense {
	if m == InnerProduct {
		return points
	}
	return withColumn(points, linear.SquaredLengths(points))
}

func withColumn(m matrix.Dense, column []float32) matrix.Dense {
	wider := matrix.New(m.Rows, m.Cols+1)
	for i, x := range column {
		copy(wider.Row(i), m.Row(i))
		wider.Row(i)[m.Cols] = x
	}
	return wider
}

// Neighbours is the result of a search, with an element for each query.
type Neighbours struct {
	// Rows lists the nearest candidates, the nearest first.
	Rows [][]int
	// Distances says how far each is. Under InnerProduct, it is the negated product. It comes
	// from float32 products, and so is inexact for points that nearly coincide far from the origin.
	Distances [][]float32
}

func newNeighbours(queries int) Neighbours {
	return Neighbours{make([][]int, queries), make([][]float32, queries)}
}

// keep takes over a list as the neighbours of query i, which is given in the metric's form.
func (n Neighbours) keep(i int, list *shortlist, metric Metric, query []float32) {
	n.Rows[i], n.Distances[i] = list.rows, list.scores
	if metric == InnerProduct {
		linear.Scale(list.scores, -1)
		return
	}
	point := query[:len(query)-1]
	square := linear.Dot(point, point)
	for place, score := range list.scores {
		list.scores[place] = float32(math.Sqrt(max(square-2*float64(score), 0)))
	}
}

// Others takes a search in which query i is candidate i, and cuts each list, in place, to its first
// count other points. Among duplicates, a point need not come first in its own list, or be in it.
func (n Neighbours) Others(count int) Neighbours {
	for i, rows := range n.Rows {
		distances := n.Distances[i]
		if self := slices.Index(rows, i); self >= 0 {
			rows, distances = slices.Delete(rows, self, self+1), slices.Delete(distances, self, self+1)
		}
		kept := min(count, len(rows))
		n.Rows[i], n.Distances[i] = rows[:kept], distances[:kept]
	}
	return n
}

// Others returns, for each point, the count nearest of the other points by Euclidean distance, or all if there are fewer.
func Others(ctx context.Context, points matrix.Dense, count, threads int) (Neighbours, error) {
	nearest, err := Euclidean.Search(ctx, points, points, count+1, threads)
	return nearest.Others(count), err
}

// fewQueries is how many are searched exactly in about the time that cells take to build.
const fewQueries = 4000

// Search returns the count nearest candidates of each query, or all if there are fewer. The
// search is an Index's, or exact if the queries are too few to pay for one.
func (m Metric) Search(ctx context.Context, queries, candidates matrix.Dense, count, threads int) (Neighbours, error) {
	if queries.Rows <= fewQueries {
		return m.searchAll(ctx, linear.NewTeam(threads), m.queries(queries), m.candidates(candidates), count)
	}
	index, err := NewIndex(ctx, m, candidates, count, threads)
	if err != nil {
		return Neighbours{}, err
	}
	return index.Search(ctx, queries)
}

// searchAll is the exact search of points in the metric's form. The earlier row comes first among equals.
func (m Metric) searchAll(ctx context.Context, team linear.Team, queries, candidates matrix.Dense, count int) (Neighbours, error) {
	found := newNeighbours(queries.Rows)
	size := min(blockRows, queries.Rows/len(team)+1)
	err := team.EachBlock(ctx, queries.Rows, size, func(multiplier *linear.Multiplier, from, to int) {
		lists := newShortlists(to-from, min(count, candidates.Rows))
		scan(ctx, multiplier, queries.Slice(from, to), lists, candidates, 0, candidates.Rows)
		for i, list := range lists {
			found.keep(from+i, list, m, queries.Row(from+i))
		}
	})
	if err != nil {
		return Neighbours{}, err
	}
	return found, nil
}

// First returns the count nearest of each list, or all if there are fewer. It shares their memory.
func (n Neighbours) First(count int) Neighbours {
	first := newNeighbours(len(n.Rows))
	for i, rows := range n.Rows {
		kept := min(count, len(rows))
		first.Rows[i], first.Distances[i] = rows[:kept], n.Distances[i][:kept]
	}
	return first
}

// OthersAmong is Others for the listed rows alone. Every other point gets no neighbours.
func OthersAmong(ctx context.Context, points matrix.Dense, rows []int, count, threads int) (Neighbours, error) {
	all := newNeighbours(points.Rows)
	if len(rows) == 0 {
		return all, ctx.Err()
	}
	found, err := Others(ctx, matrix.Take(points, rows), count, threads)
	for i, others := range found.Rows {
		for place, j := range others {
			others[place] = rows[j]
		}
		all.Rows[rows[i]], all.Distances[rows[i]] = others, found.Distances[i]
	}
	return all, err
}
