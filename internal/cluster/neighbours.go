package cluster

import (
	"context"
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
	return withColumn(points, squaredLengths(points))
}

func withColumn(m matrix.Dense, column []float32) matrix.Dense {
	wider := matrix.New(m.Rows, m.Cols+1)
	for i, x := range column {
		copy(wider.Row(i), m.Row(i))
		wider.Row(i)[m.Cols] = x
	}
	return wider
}

// fewQueries is how many are searched exactly in about the time that cells take to build.
const fewQueries = 4000

// Neighbours returns, for each query, the count rows of candidates that have the
// largest inner products with it, or all if there are fewer. The nearest comes
// first. The search is an Index's, or exact if the queries are too few to pay for one.
func Neighbours(ctx context.Context, queries, candidates matrix.Dense, count, threads int) ([][]int, error) {
	return InnerProduct.search(ctx, queries, candidates, count, threads)
}

// Nearest is Neighbours by Euclidean distance, for points that lie around the origin.
func Nearest(ctx context.Context, queries, candidates matrix.Dense, count, threads int) ([][]int, error) {
	return Euclidean.search(ctx, queries, candidates, count, threads)
}

// Others returns, for each point, the count nearest of the other points, or all if there are fewer.
func Others(ctx context.Context, points matrix.Dense, count, threads int) ([][]int, error) {
	nearest, err := Nearest(ctx, points, points, count+1, threads)
	return WithoutSelves(nearest, count), err
}

// WithoutSelves takes the lists of a search in which query i is candidate i, and
// cuts each, in place, to its first count others.
func WithoutSelves(lists [][]int, count int) [][]int {
	for i, list := range lists {
		lists[i] = without(list, i, count)
	}
	return lists
}

// without returns the first count of a point's neighbours that are not the point.
// Among duplicates, it need not come first in its own list, or be in it.
func without(neighbours []int, point, count int) []int {
	others := slices.DeleteFunc(neighbours, func(j int) bool { return j == point })
	return others[:min(count, len(others))]
}

func (m Metric) search(ctx context.Context, queries, candidates matrix.Dense, count, threads int) ([][]int, error) {
	if queries.Rows <= fewQueries {
		return searchAll(ctx, linear.NewTeam(threads), m.queries(queries), m.candidates(candidates), count)
	}
	index, err := NewIndex(ctx, m, candidates, count, threads)
	if err != nil {
		return nil, err
	}
	return index.Search(ctx, queries)
}

// searchAll is the exact search by inner product. The earlier row comes first among equals.
func searchAll(ctx context.Context, team linear.Team, queries, candidates matrix.Dense, count int) ([][]int, error) {
	neighbours := make([][]int, queries.Rows)
	size := min(blockRows, queries.Rows/len(team)+1)
	err := team.EachBlock(ctx, queries.Rows, size, func(m *linear.Multiplier, from, to int) {
		lists := newShortlists(to-from, min(count, candidates.Rows))
		scan(ctx, m, queries.Slice(from, to), lists, candidates, 0, candidates.Rows)
		for i, list := range lists {
			neighbours[from+i] = list.rows
		}
	})
	if err != nil {
		return nil, err
	}
	return neighbours, nil
}

// scannedRows is how many candidates' scores for a block of queries stay in cache.
const scannedRows = 256

// scan offers some rows of candidates to the list of each query.
func scan(ctx context.Context, m *linear.Multiplier, queries matrix.Dense, lists []*shortlist, candidates matrix.Dense, from, to int) {
	for ; from < to && ctx.Err() == nil; from += scannedRows {
		scores := m.Scores(queries, candidates.Slice(from, min(from+scannedRows, to)), nil)
		for i, list := range lists {
			list.offer(scores.Row(i), from)
		}
	}
}

// shortlist holds the best rows so far, by falling score, up to its slices' capacity.
type shortlist struct {
	rows   []int
	scores []float32
}

func newShortlists(count, limit int) []*shortlist {
	rows, scores := make([]int, count*limit), make([]float32, count*limit)
	memory, lists := make([]shortlist, count), make([]*shortlist, count)
	for i := range lists {
		from, to := i*limit, (i+1)*limit
		memory[i] = shortlist{rows[from:from:to], scores[from:from:to]}
		lists[i] = &memory[i]
	}
	return lists
}

// offer considers the rows from first on.
func (s *shortlist) offer(scores []float32, first int) {
	for ; len(s.rows) < cap(s.rows) && len(scores) > 0; scores, first = scores[1:], first+1 {
		s.rows, s.scores = append(s.rows, 0), append(s.scores, 0)
		s.replaceLast(first, scores[0])
	}
	if len(scores) == 0 || len(s.rows) == 0 {
		return
	}
	// Few scores get in, so a kernel rules them out: all at once, or else a run at a time.
	const run = 32
	worst := s.scores[len(s.scores)-1]
	if kernels.Largest(scores) <= worst {
		return
	}
	for from := 0; from < len(scores); from += run {
		some := scores[from:min(from+run, len(scores))]
		if kernels.Largest(some) <= worst {
			continue
		}
		for j, score := range some {
			if score > worst {
				s.replaceLast(first+from+j, score)
				worst = s.scores[len(s.scores)-1]
			}
		}
	}
}

func (s *shortlist) replaceLast(row int, score float32) {
	place := len(s.scores) - 1
	for ; place > 0 && score > s.scores[place-1]; place-- {
		s.rows[place], s.scores[place] = s.rows[place-1], s.scores[place-1]
	}
	s.rows[place], s.scores[place] = row, score
}
