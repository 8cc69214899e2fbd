package partition

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Borders holds clusters of points, and knows which of them touch in a neighbour graph. It is not safe for concurrent use.
type Borders struct {
	multiplier *linear.Multiplier
	points     matrix.Dense
	members    [][]int
	// links holds those between each two clusters, and ends counts those of each cluster. A point has up to perPoint.
	links    []map[int]crossing
	ends     []float64
	perPoint float64
	// gaps remembers those of the pairs that were measured, the lower number first.
	gaps map[[2]int]cluster.Gap
	// ranked lists, for each cluster, the others by falling links. It is nil where that is not known.
	ranked [][]int
}

// crossing counts the links between two clusters, and those of them that are returned.
type crossing struct{ all, mutual float64 }

func (c crossing) plus(d crossing) crossing { return crossing{c.all + d.all, c.mutual + d.mutual} }

// NewBorders takes the points' neighbours, and their clusters. It computes with m.
func NewBorders(m *linear.Multiplier, points matrix.Dense, nearest [][]int, clusters []int) *Borders {
	k := slices.Max(clusters) + 1
	b := &Borders{
		multiplier: m, points: points, members: cluster.Members(clusters, k),
		links: make([]map[int]crossing, k), ends: make([]float64, k), gaps: map[[2]int]cluster.Gap{}, ranked: make([][]int, k),
	}
	for c := range b.links {
		b.links[c] = map[int]crossing{}
	}
	for i, others := range nearest {
		b.perPoint = max(b.perPoint, float64(len(others)))
		for _, j := range others {
			from, to := clusters[i], clusters[j]
			b.ends[from]++
			b.ends[to]++
			if from != to {
				link := crossing{all: 1}
				if slices.Contains(nearest[j], i) {
					link.mutual = 1
				}
				b.add(from, to, link)
			}
		}
	}
	return b
}

func (b *Borders) add(from, to int, links crossing) {
	sum := b.links[from][to].plus(links)
	b.links[from][to], b.links[to][from] = sum, sum
}

// touch returns the gap between two clusters, if they touch.
func (b *Borders) touch(pair [2]int) (gap cluster.Gap, touching bool) {
	// Fewer than this share of the smaller's links come from strays.
	const strayShare = 0.003
	links := b.links[pair[0]][pair[1]]
	// A cut through a line, however long, crosses about a quarter of perPoint² links. Most are mutual, as those of strays are not.
	many, cutsLine := links.all > strayShare*min(b.ends[pair[0]], b.ends[pair[1]]), links.mutual >= b.perPoint*b.perPoint/40
	if !many && !cutsLine {
		return gap, false
	}
	gap, known := b.gaps[pair]
	if !known {
		gap = cluster.MeasureGap(b.multiplier, b.points, b.members[pair[0]], b.members[pair[1]])
		b.gaps[pair] = gap
	}
	if gap.Thin() && float64(min(len(b.members[pair[0]]), len(b.members[pair[1]]))) >= 2*b.perPoint {
		return gap, cutsLine
	}
	return gap, many
}

// Weakest returns the two touching clusters that are least distinct, by cluster.Gap. If none
// touch, it returns the two with the nearest means, and an infinite distinctness.
func (b *Borders) Weakest() (pair [2]int, distinctness float64) {
	distinctness = math.Inf(1)
	for c := range b.links {
		if both, measured := b.narrowestOf(c, 0); measured < distinctness || measured == distinctness && slices.Compare(both[:], pair[:]) < 0 {
			pair, distinctness = both, measured
		}
	}
	if math.IsInf(distinctness, 1) {
		pair = b.nearestMeans()
	}
	return pair, distinctness
}

// Narrowest returns each cluster's distinctness from the least distinct one that it touches. It is infinite if there is none.
func (b *Borders) Narrowest() []float64 {
	narrowest := make([]float64, len(b.links))
	for c := range narrowest {
		// A few outliers are no cluster, and that is no fault of the one beside them.
		_, narrowest[c] = b.narrowestOf(c, SmallestIsland)
	}
	return narrowest
}

// narrowestOf returns the least distinct pair of a cluster and one of at least so many points that it touches, the lower number first.
func (b *Borders) narrowestOf(c, fewest int) (pair [2]int, distinctness float64) {
	if links := b.links[c]; b.ranked[c] == nil {
		b.ranked[c] = slices.SortedFunc(maps.Keys(links), func(p, q int) int { return cmp.Or(cmp.Compare(links[q].all, links[p].all), p-q) })
	}
	// The narrowest gap is among those that most links cross, and a small cluster has a few links to very many.
	left := 3
	distinctness = math.Inf(1)
	for _, other := range b.ranked[c] {
		if len(b.members[other]) < fewest {
			continue
		}
		both := [2]int{min(c, other), max(c, other)}
		if gap, touching := b.touch(both); touching && gap.Distinctness() < distinctness {
			pair, distinctness = both, gap.Distinctness()
		}
		if left--; left == 0 {
			break
		}
	}
	return pair, distinctness
}

func (b *Borders) nearestMeans() (pair [2]int) {
	means, least := make([][]float32, len(b.members)), math.Inf(1)
	for c, rows := range b.members {
		if len(rows) == 0 {
			continue
		}
		means[c] = linear.Centre(matrix.Take(b.points, rows))
		for earlier, mean := range means[:c] {
			if mean == nil {
				continue
			}
			if distance := cluster.SquaredDistance(mean, means[c]); distance < least {
				pair, least = [2]int{earlier, c}, distance
			}
		}
	}
	return pair
}

// Merge makes the second cluster of a pair part of the first.
func (b *Borders) Merge(pair [2]int) {
	into, gone := pair[0], pair[1]
	for other, links := range b.links[gone] {
		delete(b.links[other], gone)
		if other != into {
			b.add(into, other, links)
		}
	}
	for other := range b.links[into] {
		delete(b.gaps, [2]int{min(into, other), max(into, other)})
		b.ranked[other] = nil
	}
	b.ranked[into], b.ranked[gone] = nil, nil
	b.members[into], b.ends[into] = append(b.members[into], b.members[gone]...), b.ends[into]+b.ends[gone]
	b.members[gone], b.links[gone] = nil, nil
}

// Clusters returns each point's cluster, numbered as they first appear, and how many there are.
func (b *Borders) Clusters() ([]int, int) {
	clusters := make([]int, b.points.Rows)
	for c, rows := range b.members {
		for _, row := range rows {
			clusters[row] = c
		}
	}
	return clusters, renumber(clusters)
}
