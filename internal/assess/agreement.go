package assess

import "slices"

// agreement compares clusters with one view's links from samples to their neighbours.
type agreement struct {
	links float64
	// within counts the links that stay in a cluster, and byChance those that would if their ends were shuffled.
	within, byChance float64
}

func agree(nearest [][]int, clusters []int, k int) agreement {
	var a agreement
	starts, ends := make([]float64, k), make([]float64, k)
	for i, others := range nearest {
		for _, j := range others {
			a.links++
			starts[clusters[i]]++
			ends[clusters[j]]++
			if clusters[i] == clusters[j] {
				a.within++
			}
		}
	}
	for c := range k {
		a.byChance += starts[c] * ends[c] / max(a.links, 1)
	}
	return a
}

// kappa is Cohen's: 1 if every link stays in its cluster, and 0 if they do by chance alone.
func (a agreement) kappa() float64 {
	if a.byChance == a.links {
		return 0
	}
	return (a.within - a.byChance) / (a.links - a.byChance)
}

// Importance says how much k clusters of the whole job rest on each view, in shares
// that sum to 1. A view counts by how often a sample's nearest neighbours in it
// are of the sample's cluster, beyond chance, and by how many samples have it.
func (s *Views) Importance(clusters []int, k int) []float64 {
	sampled := make([]int, len(s.rows))
	for i, row := range s.rows {
		sampled[i] = clusters[row]
	}
	shares, total := make([]float64, len(s.nearest)), 0.0
	for v, nearest := range s.nearest {
		a := agree(nearest, sampled, k)
		shares[v] = max(a.kappa(), 0) * a.links
		total += shares[v]
	}
	if total == 0 {
		return slices.Repeat([]float64{1 / float64(len(shares))}, len(shares))
	}
	for v := range shares {
		shares[v] /= total
	}
	return shares
}
