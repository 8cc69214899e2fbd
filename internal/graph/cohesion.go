package graph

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
