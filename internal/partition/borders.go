package partition

import (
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
	// links counts those between each two clusters, and ends those of each cluster.
	links []map[int]float64
	ends  []float64
	// distinctness remembers that of the pairs that were measured, the lower number first.
	distinctness map[[2]int]float64
}

// NewBorders takes the points' neighbours, and their clusters. It computes with m.
func NewBorders(m *linear.Multiplier, points matrix.Dense, nearest [][]int, clusters []int) *Borders {
	k := slices.Max(clusters) + 1
	b := &Borders{m, points, cluster.Members(clusters, k), make([]map[int]float64, k), make([]float64, k), map[[2]int]float64{}}
	for c := range b.links {
		b.links[c] = map[int]float64{}
	}
	for i, others := range nearest {
		for _, j := range others {
			from, to := clusters[i], clusters[j]
			b.ends[from]++
			b.ends[to]++
			if from != to {
				b.links[from][to]++
				b.links[to][from]++
			}
		}
	}
	return b
}

// Weakest returns the two touching clusters that are least distinct, by cluster.Gap. If none
// touch, it returns the two with the nearest means, and an infinite distinctness.
func (b *Borders) Weakest() (pair [2]int, distinctness float64) {
	// Two clusters touch if so many of the smaller's links lead to the other. Fewer come from strays.
	const touching = 0.003
	distinctness = math.Inf(1)
	for from, links := range b.links {
		for to, count := range links {
			if to < from || count <= touching*min(b.ends[from], b.ends[to]) {
				continue
			}
			both := [2]int{from, to}
			measured, known := b.distinctness[both]
			if !known {
				measured = cluster.MeasureGap(b.multiplier, b.points, b.members[from], b.members[to]).Distinctness()
				b.distinctness[both] = measured
			}
			if measured < distinctness || measured == distinctness && slices.Compare(both[:], pair[:]) < 0 {
				pair, distinctness = both, measured
			}
		}
	}
	if math.IsInf(distinctness, 1) {
		pair = b.nearestMeans()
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
	for other, count := range b.links[gone] {
		delete(b.links[other], gone)
		if other != into {
			b.links[into][other] += count
			b.links[other][into] += count
		}
	}
	for other := range b.links[into] {
		delete(b.distinctness, [2]int{min(into, other), max(into, other)})
	}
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
