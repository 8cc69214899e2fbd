package partition

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// Ward cuts the landmarks' Tree. Its rule is a Vote.
var Ward = &Partitioner{Name: "ward", Stage: "tree", Revision: 1, start: func(ctx context.Context, points matrix.Dense, o Options) (cutter, error) {
	o.Landmarks = min(o.Landmarks, wardLandmarks)
	landmarks := o.landmarks(points, wardLandmarks, linear.NewRandom(o.Seed))
	tree, err := NewTree(ctx, landmarks, o.Threads)
	return func(k int) (Rule, error) { return NewVote(landmarks, tree.Cut(k)), nil }, err
}}

// wardLandmarks keeps the table of all distances within 100 MB.
const wardLandmarks = 5000

// Tree is the hierarchy of Ward, "Hierarchical Grouping to Optimize an Objective Function". Starting
// from single points, each merge joins the two groups whose union adds least to the squared
// distances from the groups' means. The lowest merge comes first.
type Tree []Merge

// Merge joins the groups that hold two points.
type Merge struct {
	A, B int
	// Height is the root of twice the added squares, as in SciPy. For two points, it is their distance.
	Height float64
}

// NewTree builds the tree of one point or more by following chains of nearest neighbours. Its
// time grows as the square of their number, and so does its memory, at 4 bytes a pair.
func NewTree(ctx context.Context, points matrix.Dense, threads int) (Tree, error) {
	return newTreeOfMeans(ctx, points, slices.Repeat([]float32{1}, points.Rows), linear.NewTeam(threads))
}

// newTreeOfMeans starts from groups, of which it takes the means and takes over the sizes.
func newTreeOfMeans(ctx context.Context, points matrix.Dense, sizes []float32, team linear.Team) (Tree, error) {
	centred, radius, err := cluster.Centred(points)
	if err != nil {
		return nil, err
	}
	n := points.Rows
	g := groups{costs: matrix.New(n, n), sizes: sizes, active: seq.UpTo(n)}
	ofPoints := slices.Max(sizes) == 1
	err = cluster.EachSquaredDistances(ctx, team, centred, func(i int, squares []float32) {
		costs := g.costs.Row(i)
		if copy(costs, squares); !ofPoints {
			for j, size := range sizes {
				costs[j] *= 2 * size * sizes[i] / (size + sizes[i])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	tree, chain, heights := make(Tree, 0, n-1), []int{}, make([]float64, n)
	for len(g.active) > 1 && ctx.Err() == nil {
		if len(chain) == 0 {
			chain = append(chain, g.active[0])
		}
		last := chain[len(chain)-1]
		nearest := g.nearest(last, chain[max(len(chain)-2, 0)])
		// In exact arithmetic, the only group of the chain that can be nearest is the last but one.
		earlier := slices.Index(chain, nearest)
		if earlier < 0 {
			chain = append(chain, nearest)
			continue
		}
		// Rounding must not put a merge below those that it builds on.
		heights[nearest] = max(radius*math.Sqrt(float64(max(g.costs.Row(last)[nearest], 0))), heights[last], heights[nearest])
		tree, chain = append(tree, Merge{nearest, last, heights[nearest]}), chain[:earlier]
		g.merge(nearest, last)
	}
	slices.SortStableFunc(tree, func(a, b Merge) int { return cmp.Compare(a.Height, b.Height) })
	return tree, ctx.Err()
}

// groups are those still to be merged. Each has the number of one of its points.
type groups struct {
	// costs holds the squared height at which each two would merge.
	costs  matrix.Dense
	sizes  []float32
	active []int
}

// nearest returns the group that is cheapest to merge with, and among equals the preferred one, unless that is the group itself.
func (g *groups) nearest(group, preferred int) int {
	costs, lowest := g.costs.Row(group), float32(math.Inf(1))
	if preferred != group {
		lowest = costs[preferred]
	}
	for _, other := range g.active {
		if costs[other] < lowest && other != group {
			preferred, lowest = other, costs[other]
		}
	}
	return preferred
}

// merge makes group b part of a, with the update of Lance and Williams.
func (g *groups) merge(a, b int) {
	at, _ := slices.BinarySearch(g.active, b)
	g.active = slices.Delete(g.active, at, at+1)
	toA, toB, ofA, ofB := g.costs.Row(a), g.costs.Row(b), g.sizes[a], g.sizes[b]
	between := toA[b]
	for _, other := range g.active {
		size := g.sizes[other]
		toA[other] = ((ofA+size)*toA[other] + (ofB+size)*toB[other] - size*between) / (ofA + ofB + size)
		g.costs.Data[other*g.costs.Cols+a] = toA[other]
	}
	g.sizes[a] += ofB
}

// Cut returns each point's one of k clusters, numbered as they first appear. k is from 1 to the number of points.
func (t Tree) Cut(k int) []int {
	// A merge's B never names a group again, so it can point to its A.
	clusters := seq.UpTo(len(t) + 1)
	for _, merge := range slices.Backward(t[:len(clusters)-k]) {
		clusters[merge.B] = clusters[merge.A]
	}
	renumber(clusters)
	return clusters
}

// renumber numbers the groups in the order of their first members, and counts them. Each number is below the length.
func renumber(groups []int) (count int) {
	numbers := make([]int, len(groups))
	for i, group := range groups {
		if numbers[group] == 0 {
			count++
			numbers[group] = count
		}
		groups[i] = numbers[group] - 1
	}
	return count
}
