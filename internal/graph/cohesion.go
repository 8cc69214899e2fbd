package graph

import "math"

// Cohesion compares clusters with the links from points to their neighbours.
type Cohesion struct {
	Links float64
	// Within counts the links that stay in a cluster, and ByChance those that would if the neighbours were random.
	Within, ByChance float64
}

// Kappa is Cohen's: 1 if every link stays in its cluster, and otherwise 0 if as many do as by chance.
func (c Cohesion) Kappa() float64 {
	if c.Within == c.Links {
		return 1
	}
	return (c.Within - c.ByChance) / (c.Links - c.ByChance)
}

// CohesionOf takes each point's neighbours, and its one of k clusters. Chance shuffles the ends of the links.
func CohesionOf(nearest [][]int, clusters []int, k int) Cohesion {
	var c Cohesion
	starts, ends := make([]float64, k), make([]float64, k)
	for i, others := range nearest {
		for _, j := range others {
			c.Links++
			starts[clusters[i]]++
			ends[clusters[j]]++
			if clusters[i] == clusters[j] {
				c.Within++
			}
		}
	}
	for cluster := range k {
		c.ByChance += starts[cluster] * ends[cluster] / max(c.Links, 1)
	}
	return c
}

// Modularity is the share of the links that stay in a cluster, less what chance would give.
func (c Cohesion) Modularity() float64 { return (c.Within - c.ByChance) / max(c.Links, 1) }

// Information says how well a neighbour's cluster predicts a point's own: their mutual information
// over its entropy, from 0 to 1. Unlike modularity, it prefers neither even clusters nor uneven ones.
func Information(nearest [][]int, clusters []int, k int) float64 {
	others, links := make([][]int, k), 0.0
	for i, list := range nearest {
		for _, j := range list {
			a, b := clusters[i], clusters[j]
			others[a] = append(others[a], b)
			others[b] = append(others[b], a)
			links += 2
		}
	}
	var information, entropy float64
	tally := make([]float64, k)
	for _, ends := range others {
		for _, c := range ends {
			tally[c]++
		}
		for _, c := range ends {
			if count := tally[c]; count > 0 {
				information += count * math.Log(count*links/(float64(len(ends))*float64(len(others[c]))))
				entropy -= count * math.Log(float64(len(ends))/links)
				tally[c] = 0
			}
		}
	}
	if entropy == 0 {
		return 0
	}
	return information / entropy
}
