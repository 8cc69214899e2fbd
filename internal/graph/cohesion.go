package graph

import "slices"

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

// Modularity is that of Newman and Girvan: the share of the links that stay in a cluster, less what chance would give.
func (c Cohesion) Modularity() float64 {
	if c.Links == 0 {
		return 0
	}
	return (c.Within - c.ByChance) / c.Links
}

// Cohesions holds that of the links that start in each cluster.
type Cohesions []Cohesion

// Total is the cohesion of all links.
func (cs Cohesions) Total() (total Cohesion) {
	for _, c := range cs {
		total = Cohesion{total.Links + c.Links, total.Within + c.Within, total.ByChance + c.ByChance}
	}
	return total
}

// Modularities returns each cluster's part in the modularity.
func (cs Cohesions) Modularities() []float64 {
	parts, links := make([]float64, len(cs)), cs.Total().Links
	for i, c := range cs {
		parts[i] = Cohesion{links, c.Within, c.ByChance}.Modularity()
	}
	return parts
}

// Cohesion counts the graph's links by their weights.
func (g Graph) Cohesion(clusters []int) Cohesions {
	cohesions := make(Cohesions, slices.Max(clusters)+1)
	for i, links := range g {
		var all, within float32
		own := clusters[i]
		for _, link := range links {
			if all += link.Weight; clusters[link.To] == own {
				within += link.Weight
			}
		}
		cohesions[own].Links += float64(all)
		cohesions[own].Within += float64(within)
	}
	total := cohesions.Total().Links
	for c, cohesion := range cohesions {
		if total > 0 {
			cohesions[c].ByChance = cohesion.Links * cohesion.Links / total
		}
	}
	return cohesions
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

// CohesionByCluster is CohesionOf the links that start in each cluster. A point's list is cut to
// the number of other members in its cluster, since a small cluster is not to blame for the rest.
func CohesionByCluster(nearest [][]int, clusters []int, k int) Cohesions {
	// A lone point or a pair is no cluster, and is blamed for so many links.
	const fewest = 2
	sizes, ends, cohesions := make([]int, k), make([]float64, k), make([]Cohesion, k)
	for _, c := range clusters {
		sizes[c]++
	}
	var links float64
	for i, others := range nearest {
		own := clusters[i]
		for _, j := range others[:min(len(others), max(sizes[own]-1, fewest))] {
			links, cohesions[own].Links, ends[clusters[j]] = links+1, cohesions[own].Links+1, ends[clusters[j]]+1
			if clusters[j] == own {
				cohesions[own].Within++
			}
		}
	}
	for c := range cohesions {
		cohesions[c].ByChance = cohesions[c].Links * ends[c] / max(links, 1)
	}
	return cohesions
}
