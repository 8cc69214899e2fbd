package assess

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

// MaxK is the most clusters that a sample has enough rows to tell apart.
const MaxK = 200

const (
	restarts = 5
	// graphLinks is high enough that a tight corner of a cluster does not stand apart.
	graphLinks = 40
)

// Candidate is the evidence for one number of clusters.
type Candidate struct {
	K                             int
	Score, Separation, Modularity float64
}

// ChooseK returns the best number of clusters from least to most, and the evidence
// for each. The embedding has a row for each sample of the whole job, and most
// exceeds neither their number nor MaxK.
//
// Each k is tried by spectral clustering of the embedding, and scored by
// two measures that err in opposite ways. Separation, the silhouette in the
// spectral coordinates, favours a few coarse groups. Modularity in the views favours
// many, but only those that the views share.
func (s *Views) ChooseK(ctx context.Context, embedding matrix.Dense, least, most int) (int, []Candidate, error) {
	report := func(done int) {
		s.job.Progress(method.Progress{Stage: "choose k", Epoch: done, Epochs: most - least + 1})
	}
	report(0)
	// Too many links would drown the clusters of small data, or of a high k.
	links := max(min(graphLinks, len(s.rows)/8, 2*len(s.rows)/most), 1)
	graph, err := cluster.NewGraph(ctx, matrix.Take(embedding, s.rows), links, s.job.Threads)
	if err != nil {
		return 0, nil, err
	}
	_, vectors, err := graph.Spectrum(ctx, most, s.job.Random(), s.job.Threads)
	if err != nil {
		return 0, nil, err
	}
	var candidates []Candidate
	var best Candidate
	for k := least; k <= most; k++ {
		candidate, err := s.try(ctx, cluster.Coordinates(vectors, k))
		if err != nil {
			return 0, nil, err
		}
		if k == least || candidate.Score > best.Score {
			best = candidate
		}
		candidates = append(candidates, candidate)
		report(len(candidates))
	}
	return best.K, candidates, nil
}

// try makes as many clusters as there are spectral coordinates.
func (s *Views) try(ctx context.Context, coordinates matrix.Dense) (Candidate, error) {
	k := coordinates.Cols
	centres, err := cluster.KMeans(ctx, coordinates, k, cluster.KMeansOptions{Restarts: restarts, Seed: s.job.Seed, Threads: s.job.Threads})
	if err != nil {
		return Candidate{}, err
	}
	clusters, _ := cluster.Assign(coordinates, centres)
	c := Candidate{K: k, Separation: cluster.Silhouette(coordinates, clusters, k)}
	var links float64
	for _, nearest := range s.nearest {
		a := agree(nearest, clusters, k)
		links += a.links
		c.Modularity += a.within - a.byChance
	}
	c.Modularity /= max(links, 1)
	c.Score = math.Pow(max(c.Separation, 0), 2) * c.Modularity
	return c, nil
}
