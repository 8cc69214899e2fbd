// Package graph finds the nearest neighbours of points, links them into a weighted
// graph, and computes that graph's spectrum. No result depends on the number of threads.
package graph

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// Graph lists the links of each node. It is undirected, so both ends list a link.
// Two nodes may have several links, whose weights add up.
type Graph [][]Link

// Link leads to another node.
type Link struct {
	To     int32
	Weight float32
}

// Link adds a link between two nodes.
func (g Graph) Link(i, j int, weight float32) {
	g[i], g[j] = append(g[i], Link{int32(j), weight}), append(g[j], Link{int32(i), weight})
}

// Degree sums the weights of a node's links.
func (g Graph) Degree(i int) (sum float64) {
	for _, link := range g[i] {
		sum += float64(link.Weight)
	}
	return sum
}

// Weighting sets the weights of one point's links from their lengths, of which the shortest comes first.
type Weighting func(weights, distances []float32)

// New links each point to its neighbours, as Others gives them. A link that both ends ask for counts twice.
func New(nearest Neighbours, weigh Weighting) Graph {
	g := make(Graph, len(nearest.Rows))
	var weights []float32
	for i, others := range nearest.Rows {
		weights = slices.Grow(weights[:0], len(others))[:len(others)]
		weigh(weights, nearest.Distances[i])
		for place, j := range others {
			g.Link(i, j, weights[place])
		}
	}
	return g
}

// Shared is New, but weighs each link by the share of its two ends' neighbourhoods that they have in common. A link
// across the border of two clusters then counts little. It is from Jarvis and Patrick, "Clustering Using a Similarity
// Measure Based on Shared Near Neighbors".
func Shared(nearest Neighbours) Graph {
	g, aroundOf := make(Graph, len(nearest.Rows)), slices.Repeat([]int{-1}, len(nearest.Rows))
	for i, others := range nearest.Rows {
		aroundOf[i] = i
		for _, j := range others {
			aroundOf[j] = i
		}
		for _, j := range others {
			common := 1
			for _, other := range nearest.Rows[j] {
				if aroundOf[other] == i {
					common++
				}
			}
			g.Link(i, j, float32(common)/float32(len(others)+len(nearest.Rows[j])+2-common))
		}
	}
	return g
}

// Union returns a graph with the links of several on the same nodes. Those of each are scaled to a total weight of 1 a node.
func Union(graphs ...Graph) Graph {
	union := make(Graph, len(graphs[0]))
	for _, g := range graphs {
		var total float64
		for i := range g {
			total += g.Degree(i)
		}
		for i, links := range g {
			for _, link := range links {
				union[i] = append(union[i], Link{link.To, link.Weight * float32(float64(len(g))/total)})
			}
		}
	}
	return union
}

// Within removes the links between groups, in place, and returns g.
func (g Graph) Within(groups []int) Graph {
	for i, links := range g {
		g[i] = slices.DeleteFunc(links, func(link Link) bool { return groups[link.To] != groups[i] })
	}
	return g
}

// OfPoints links each point evenly to its count nearest others, or to all if there are fewer.
func OfPoints(ctx context.Context, points matrix.Dense, count, threads int) (Graph, error) {
	nearest, err := Others(ctx, points, count, threads)
	return New(nearest, Even), err
}

// Even gives every link a weight of 1.
func Even(weights, _ []float32) {
	for place := range weights {
		weights[place] = 1
	}
}

// Fading gives the shortest link a weight of 1, and lets the others fall exponentially with
// their further length, at the rate that makes n weights sum to log₂ n. So dense and thin
// regions are linked alike, and a small group is hardly tied to the far points that fill up its
// lists. It is from McInnes, Healy and Melville, "UMAP: Uniform Manifold Approximation and Projection".
func Fading(weights, distances []float32) {
	Even(weights, distances)
	if len(distances) < 2 || distances[len(distances)-1] <= distances[0] {
		return
	}
	// The sum is convex in the rate, so Newton's method rises to it from 0 without overshooting.
	const steps, tolerance = 20, 1e-3
	wanted, rate := math.Log2(float64(len(weights))), 0.0
	for range steps {
		var sum, slope float64
		for place, distance := range distances {
			further := float64(distance - distances[0])
			weight := math.Exp(-rate * further)
			weights[place], sum, slope = float32(weight), sum+weight, slope+further*weight
		}
		if sum-wanted < tolerance || slope == 0 {
			return
		}
		rate += (sum - wanted) / slope
	}
}
