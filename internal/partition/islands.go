package partition

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Split is a merge of a Tree, seen from above.
type Split struct {
	// A and B list the points of the two groups, and Squares is what their union adds to the squared distances from the means.
	A, B    []int
	Squares float64
}

// TopSplits returns the count highest merges, or all if there are fewer. The highest comes first.
func (t Tree) TopSplits(count int) []Split {
	splits := make([]Split, min(count, len(t)))
	for i := range splits {
		merge, clusters := t[len(t)-1-i], t.Cut(i+2)
		members := cluster.Members(clusters, i+2)
		splits[i] = Split{members[clusters[merge.A]], members[clusters[merge.B]], merge.Height * merge.Height / 2}
	}
	return splits
}

// SmallestIsland is the fewest points that count as a group of their own, and not as outliers.
const SmallestIsland = 3

// wellApart is a distinctness that nobody would doubt.
const wellApart = 2

// Islands returns the finest groups of the points that all lie well apart, which may be one. It starts
// from the communities of their neighbours and the small groups far from those, and merges the least distinct.
func Islands(ctx context.Context, points matrix.Dense, nearest graph.Neighbours, seed uint64, threads int) ([]int, error) {
	communities, err := NewCommunitySearch(graph.New(nearest, graph.Even), seed).At(ctx, 1)
	if err != nil {
		return nil, err
	}
	groups, err := carveIslands(ctx, points, returnStrays(nearest.Rows, communities.Of), threads)
	if err != nil {
		return nil, err
	}
	m := linear.NewMultiplier(1)
	defer m.Close()
	borders := NewBorders(m, points, nearest.Rows, groups)
	for pair, distinctness := borders.Weakest(); distinctness < wellApart && ctx.Err() == nil; pair, distinctness = borders.Weakest() {
		borders.Merge(pair)
	}
	groups, _ = borders.Clusters()
	return groups, ctx.Err()
}

// Hides says that two islands have most of their points in the same cluster.
func Hides(clusters, islands []int) bool {
	largest := make([]cluster.Overlap, slices.Max(islands)+1)
	for _, part := range cluster.Overlaps(clusters, islands) {
		if part.Count > largest[part.To].Count {
			largest[part.To] = part
		}
	}
	homes := map[int]bool{}
	for _, part := range largest {
		homes[part.From] = true
	}
	return len(homes) < len(largest)
}

// Crosses says that a cluster joins a part of one large island to another large one. An island is large if it has a tenth of the points.
func Crosses(clusters, islands []int) bool {
	parts, sizes := cluster.Overlaps(clusters, islands), make([]int, slices.Max(islands)+1)
	for _, island := range islands {
		sizes[island]++
	}
	parts = slices.DeleteFunc(parts, func(part cluster.Overlap) bool { return 10*sizes[part.To] < len(islands) })
	for i := 1; i < len(parts); i++ {
		if a, b := parts[i-1], parts[i]; a.From == b.From && (a.Count < sizes[a.To] || b.Count < sizes[b.To]) {
			return true
		}
	}
	return false
}

// returnStrays returns the clusters with each point moved to its nearest neighbour's if hardly any of its nearest
// are in its own. The spare links of a small cluster all end at the same few points, and pull those into its community.
func returnStrays(nearest [][]int, clusters []int) []int {
	// A few strays vouch for each other until the first has gone. Later rounds ask all neighbours, or they would wear away a loose cluster.
	for _, asked := range []int{fewestAsked, math.MaxInt, math.MaxInt} {
		clusters = returnStraysOnce(nearest, clusters, asked)
	}
	renumber(clusters)
	return clusters
}

const fewestAsked = 5

func returnStraysOnce(nearest [][]int, clusters []int, asked int) []int {
	returned := slices.Clone(clusters)
	for i, others := range nearest {
		own := 0
		for _, j := range others[:min(asked, len(others))] {
			if clusters[j] == clusters[i] {
				own++
			}
		}
		if len(others) >= fewestAsked && own < SmallestIsland-1 {
			returned[i] = clusters[others[slices.IndexFunc(others, func(j int) bool { return clusters[j] != clusters[i] })]]
		}
	}
	return returned
}

// carveIslands returns the clusters with each group set apart that lies far from the rest of
// its cluster. A graph misses such a group if it has fewer members than a point has links.
func carveIslands(ctx context.Context, points matrix.Dense, clusters []int, threads int) ([]int, error) {
	members := cluster.Members(clusters, slices.Max(clusters)+1)
	m := linear.NewMultiplier(1)
	defer m.Close()
	for c := 0; c < len(members); {
		island, rest, err := findIsland(ctx, m, points, members[c], threads)
		if err != nil {
			return nil, err
		}
		if island == nil {
			c++
			continue
		}
		members[c] = rest
		members = append(members, island)
	}
	carved := make([]int, len(clusters))
	for c, rows := range members {
		for _, row := range rows {
			carved[row] = c
		}
	}
	return carved, nil
}

// findIsland tries each of the highest branches of the rows' tree against the other rows.
func findIsland(ctx context.Context, m *linear.Multiplier, points matrix.Dense, rows []int, threads int) (island, rest []int, err error) {
	// Many branches are tried, so the best of them must pass by a margin.
	const splits, margin = 7, 1.15
	if len(rows) < 2*SmallestIsland {
		return nil, nil, nil
	}
	tree, err := NewTree(ctx, matrix.Take(points, rows[:min(len(rows), wardLandmarks)]), threads)
	if err != nil {
		return nil, nil, err
	}
	best := margin
	for _, split := range tree.TopSplits(splits) {
		for _, branch := range [][]int{split.A, split.B} {
			var inside, outside []int
			for i, row := range rows {
				if _, found := slices.BinarySearch(branch, i); found {
					inside = append(inside, row)
				} else {
					outside = append(outside, row)
				}
			}
			if gap := cluster.MeasureGap(m, points, inside, outside); gap.Smaller >= SmallestIsland && gap.Certainty() > best {
				best, island, rest = gap.Certainty(), inside, outside
			}
		}
	}
	return island, rest, nil
}
