package assess

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/metrics"
)

// Clusters count as stable from the first of these stabilities, and as unstable up to the second.
const (
	Stable   = 0.8
	Unstable = 0.5
)

// Ground is where gaps between clusters are looked for: points that were not trained to look clustered, and their neighbours.
type Ground struct {
	Points  matrix.Dense
	Nearest [][]int
}

// Refit is the clusters that one refit gives to the samples of a Ground.
type Refit struct {
	// Cut holds them as they came. In Distinct, those without a gap between them are one, and K counts what is left.
	Cut, Distinct []int
	K             int
}

// Refit merges the clusters that no gap divides. Asked for k clusters, a method cuts even one
// long cloud at the same places every time, and that is no sign of clusters.
func (g Ground) Refit(clusters []int) Refit {
	m := linear.NewMultiplier(1)
	defer m.Close()
	borders := partition.NewBorders(m, g.Points, g.Nearest, clusters)
	r, members := Refit{Cut: clusters}, cluster.Members(clusters, slices.Max(clusters)+1)
	for _, left := borders.Clusters(); left > 1; left-- {
		pair, distinctness := borders.Weakest()
		a, b := members[pair[0]], members[pair[1]]
		if math.IsInf(distinctness, 1) || distinctness >= 1 && (!g.inLine(m, a, b) || cluster.MeasureGap(m, g.Points, a, b).Certainty() >= 1) {
			break
		}
		borders.Merge(pair)
		members[pair[0]] = slices.Concat(a, b)
	}
	r.Distinct, r.K = borders.Clusters()
	return r
}

// inLine says that two groups spread much more towards each other than in other directions, as the parts
// of a gradient do. Those may be evenly filled, and so need a wider gap than the halves of a normal cloud have.
func (g Ground) inLine(m *linear.Multiplier, a, b []int) bool {
	const muchMore = 2
	centred := matrix.Take(g.Points, slices.Concat(a, b))
	direction := linear.Centre(centred.Slice(0, len(a)))
	linear.AddScaled(direction, -1, linear.Centre(centred.Slice(len(a), centred.Rows)))
	linear.Normalise(direction)
	var along float64
	for i := range centred.Rows {
		place := linear.Dot(centred.Row(i), direction)
		linear.AddScaled(centred.Row(i), -float32(place), direction)
		along += place * place
	}
	// The scatter's squares over its trace are its typical eigenvalue.
	scatter := m.AtB(centred, centred)
	return along*linear.Dot(centred.Data, centred.Data) >= muchMore*linear.Dot(scatter.Data, scatter.Data)
}

// Agreement compares k clusters with their refits.
type Agreement struct {
	// Overall is the mean adjusted Rand index, or 0 if that is less.
	Overall float64
	// Clusters holds the mean of each one's highest Jaccard index.
	Clusters []float64
	// Samples holds, for each, the mean share of its cluster that a refit cuts with it, times the
	// share of its distinct cluster in the refit that is of its own.
	Samples []float32
}

// Agree takes the clusters of the refits' samples.
func Agree(clusters []int, k int, refits []Refit) (Agreement, error) {
	a := Agreement{Clusters: make([]float64, k), Samples: make([]float32, len(clusters))}
	sizes := sizesOf(clusters, k)
	for _, r := range refits {
		scores, err := metrics.Score(clusters, r.Distinct)
		if err != nil {
			return Agreement{}, err
		}
		// Two labellings of one cluster each are equal, but show no clusters.
		if r.K > 1 {
			a.Overall += max(scores.ARI, 0)
		}
		cut, distinct, found := overlapsOf(clusters, r.Cut), overlapsOf(clusters, r.Distinct), sizesOf(r.Distinct, r.K)
		best := make([]float64, k)
		for pair, shared := range distinct {
			if r.K > 1 {
				best[pair[0]] = max(best[pair[0]], shared/(sizes[pair[0]]+found[pair[1]]-shared))
			}
		}
		for c, jaccard := range best {
			a.Clusters[c] += jaccard
		}
		for i, c := range clusters {
			a.Samples[i] += float32(cut[[2]int{c, r.Cut[i]}] / sizes[c] * distinct[[2]int{c, r.Distinct[i]}] / found[r.Distinct[i]])
		}
	}
	count := float64(len(refits))
	a.Overall /= count
	for c := range a.Clusters {
		a.Clusters[c] /= count
	}
	for i := range a.Samples {
		a.Samples[i] /= float32(count)
	}
	return a, nil
}

func sizesOf(clusters []int, k int) []float64 {
	sizes := make([]float64, k)
	for _, c := range clusters {
		sizes[c]++
	}
	return sizes
}

func overlapsOf(from, to []int) map[[2]int]float64 {
	counts := map[[2]int]float64{}
	for _, o := range cluster.Overlaps(from, to) {
		counts[[2]int{o.From, o.To}] = float64(o.Count)
	}
	return counts
}

// Together returns, for each two of the given samples, the share of the refits that have them in one distinct cluster.
func Together(samples []int, refits []Refit) [][]float32 {
	shares := make([][]float32, len(samples))
	for i, a := range samples {
		shares[i] = make([]float32, len(samples))
		for j, b := range samples {
			for _, r := range refits {
				if r.Distinct[a] == r.Distinct[b] {
					shares[i][j]++
				}
			}
			shares[i][j] /= float32(len(refits))
		}
	}
	return shares
}

// Spread takes a value for each of some rows of an embedding, which rise and include every cluster. It gives
// each other row the mean value of the nearest of them in its own cluster.
func Spread(ctx context.Context, embedding matrix.Dense, clusters, rows []int, values []float32, threads int) ([]float32, error) {
	const asked, chunkRows = 3, 1 << 14
	spread := make([]float32, len(clusters))
	for _, members := range cluster.Members(clusters, slices.Max(clusters)+1) {
		var known, others []int
		for _, row := range members {
			if place, found := slices.BinarySearch(rows, row); found {
				known, spread[row] = append(known, row), values[place]
			} else {
				others = append(others, row)
			}
		}
		candidates := matrix.Take(embedding, known)
		for chunk := range slices.Chunk(others, chunkRows) {
			found, err := graph.Euclidean.Search(ctx, matrix.Take(embedding, chunk), candidates, asked, threads)
			if err != nil {
				return nil, err
			}
			for i, nearest := range found.Rows {
				for _, place := range nearest {
					spread[chunk[i]] += spread[known[place]]
				}
				spread[chunk[i]] /= float32(len(nearest))
			}
		}
	}
	return spread, nil
}
