package graph

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	// exactRows is the most candidates among which the search is always exact.
	exactRows = 50000
	// The cells come from a few iterations of k-means on a sample of the candidates.
	rowsPerCell    = 40
	cellIterations = 8
	// A query opens as many cells as hold wantedRecall of the true neighbours of testedRows candidates.
	wantedRecall = 0.97
	testedRows   = 500
	// searchedRows is the queries in a task: enough for many of them to open the same cell.
	searchedRows = 2048
)

// Index finds the nearest of some candidates. A query's result depends neither on
// the other queries nor on the number of threads. It is not safe for concurrent use.
//
// Up to 50,000 candidates, the search is exact. More are divided into √n cells, and a
// query opens only those with the nearest centres. How many is measured: enough to
// find 97% of the candidates' own true neighbours. So data with little
// structure costs time and not recall, and at worst is searched exactly.
type Index struct {
	metric Metric
	count  int
	team   linear.Team
	// candidates and centres are in the metric's form.
	candidates, centres matrix.Dense
	// With cells, the candidates are sorted by cell. Those of cell c are from
	// starts[c] up to starts[c+1], and rows holds their original numbers.
	starts, rows []int
	// probes is how many cells a query opens, or 0 if the search is exact.
	probes int
}

// NewIndex prepares to search for count neighbours. The candidates must not change afterwards.
func NewIndex(ctx context.Context, metric Metric, candidates matrix.Dense, count, threads int) (*Index, error) {
	x := &Index{metric: metric, count: min(count, candidates.Rows), team: linear.NewTeam(threads), candidates: metric.candidates(candidates)}
	if candidates.Rows <= exactRows || count == 0 {
		return x, nil
	}
	return x, x.divide(ctx, candidates)
}

// Share returns the share of the cells that a query opens, which is 1 if the search is exact.
func (x *Index) Share() float64 {
	if x.probes == 0 {
		return 1
	}
	return float64(x.probes) / float64(x.centres.Rows)
}

// divide sorts the candidates into cells, unless a query would open most of them.
func (x *Index) divide(ctx context.Context, points matrix.Dense) error {
	// The cells serve only speed, so they need not follow the user's seed.
	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(points.Rows)
	cells := int(math.Sqrt(float64(points.Rows)))
	centres, err := cluster.RoughCentres(ctx, x.team, matrix.Take(points, shuffled[:cells*rowsPerCell]), cells, cellIterations)
	if err != nil {
		return err
	}
	x.centres = x.metric.candidates(centres)

	cellOf, bias := make([]int, points.Rows), linear.EuclideanBias(centres)
	err = x.team.EachBlock(ctx, points.Rows, blockRows, func(m *linear.Multiplier, from, to int) {
		bestColumns(cellOf[from:to], m.Scores(points.Slice(from, to), centres, bias))
	})
	if err != nil {
		return err
	}
	// These rows had no say in the cells, just as a query has none.
	probes, err := x.probesNeeded(ctx, points, shuffled[points.Rows-testedRows:], cellOf)
	if err != nil || 2*probes > cells {
		return err
	}
	x.rows, x.starts = sortByCell(cellOf, cells)
	x.candidates, x.probes = matrix.Take(x.candidates, x.rows), probes
	return nil
}

// probesNeeded finds the true neighbours of the tested points, and returns how many
// cells hold the wanted share of them.
func (x *Index) probesNeeded(ctx context.Context, points matrix.Dense, tested, cellOf []int) (int, error) {
	queries := x.metric.queries(matrix.Take(points, tested))
	truth, err := x.metric.searchAll(ctx, x.team, queries, x.candidates, x.count+1)
	if err != nil {
		return 0, err
	}
	scores := x.team[0].Scores(queries, x.centres, nil)
	var needed []int
	for i, neighbours := range truth.Rows {
		ranked := slices.SortedFunc(slices.Values(scores.Row(i)), func(a, b float32) int { return cmp.Compare(b, a) })
		others := slices.DeleteFunc(neighbours, func(j int) bool { return j == tested[i] })
		for _, j := range others[:min(x.count, len(others))] {
			needed = append(needed, 1+slices.Index(ranked, scores.Row(i)[cellOf[j]]))
		}
	}
	slices.Sort(needed)
	return needed[int(wantedRecall*float64(len(needed)))], nil
}

// Search returns each query's neighbours, the nearest first, or all candidates if there are fewer.
func (x *Index) Search(ctx context.Context, queries matrix.Dense) (Neighbours, error) {
	queries = x.metric.queries(queries)
	if x.probes == 0 {
		return x.metric.searchAll(ctx, x.team, queries, x.candidates, x.count)
	}
	// Queries that share their first cell share most others, and make larger products together.
	first := make([]int, queries.Rows)
	err := x.team.EachBlock(ctx, queries.Rows, blockRows, func(m *linear.Multiplier, from, to int) {
		bestColumns(first[from:to], m.Scores(queries.Slice(from, to), x.centres, nil))
	})
	if err != nil {
		return Neighbours{}, err
	}
	order, _ := sortByCell(first, x.centres.Rows)
	found := newNeighbours(queries.Rows)
	size := min(searchedRows, queries.Rows/len(x.team)+1)
	err = x.team.EachBlock(ctx, queries.Rows, size, func(m *linear.Multiplier, from, to int) {
		for i, list := range x.probe(ctx, m, matrix.Take(queries, order[from:to])) {
			for place, row := range list.rows {
				list.rows[place] = x.rows[row]
			}
			found.keep(order[from+i], list, x.metric, queries.Row(order[from+i]))
		}
	})
	if err != nil {
		return Neighbours{}, err
	}
	return found, nil
}

// probe returns a list for each query, of positions among the sorted candidates.
func (x *Index) probe(ctx context.Context, m *linear.Multiplier, queries matrix.Dense) []*shortlist {
	cells := newShortlists(queries.Rows, x.probes)
	scan(ctx, m, queries, cells, x.centres, 0, x.centres.Rows)
	askers := make([][]int, x.centres.Rows)
	// Queries whose cells hold too few candidates look at them all.
	var starved []int
	for i, list := range cells {
		held := 0
		for _, c := range list.rows {
			held += x.starts[c+1] - x.starts[c]
		}
		if held < x.count {
			starved = append(starved, i)
			continue
		}
		for _, c := range list.rows {
			askers[c] = append(askers[c], i)
		}
	}

	lists, theirs := newShortlists(queries.Rows, x.count), make([]*shortlist, blockRows)
	open := func(askers []int, from, to int) {
		for some := range slices.Chunk(askers, blockRows) {
			for i, query := range some {
				theirs[i] = lists[query]
			}
			scan(ctx, m, m.Gather(queries, some), theirs[:len(some)], x.candidates, from, to)
		}
	}
	for c := range askers {
		open(askers[c], x.starts[c], x.starts[c+1])
	}
	open(starved, 0, x.candidates.Rows)
	return lists
}

// bestColumns sets dst to the column of each row's highest score, or to 0 if that is NaN.
func bestColumns(dst []int, scores matrix.Dense) {
	for i := range dst {
		dst[i] = max(slices.Index(scores.Row(i), kernels.Largest(scores.Row(i))), 0)
	}
}

// sortByCell returns the rows in the order of their cells, and where each cell starts and the last ends.
func sortByCell(cellOf []int, cells int) (rows, starts []int) {
	rows, starts = make([]int, len(cellOf)), make([]int, cells+1)
	for _, c := range cellOf {
		starts[c+1]++
	}
	for c := range cells {
		starts[c+1] += starts[c]
	}
	next := slices.Clone(starts)
	for row, c := range cellOf {
		rows[next[c]] = row
		next[c]++
	}
	return rows, starts
}
