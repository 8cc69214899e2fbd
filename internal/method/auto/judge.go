package auto

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
)

// A sample has plainLinks neighbours in the plain embedding, and viewLinks in each single view.
const (
	plainLinks = 20
	viewLinks  = 10
)

// linksAmong is plainLinks, or fewer in small data, where a cluster may have few members.
func linksAmong(samples int) int { return max(min(plainLinks, int(math.Sqrt(float64(samples)))), 2) }

// judge scores clusters of the landmarks without labels. It looks at each view on its own, which
// is not what either embedding was cut on.
type judge struct {
	// points holds the leading columns of the plain embedding, and plain their neighbours.
	points matrix.Dense
	plain  graph.Neighbours
	// views holds the neighbours in each whitened view, and shares sum to 1.
	views  []graph.Neighbours
	shares []float64
	// evident is the most clusters that all lie well apart, or 0. Fewer would hide a wide gap, which modularity can overlook if a cluster is small.
	evident int
}

func newJudge(ctx context.Context, plain matrix.Dense, whitened []view, weights []float64, threads int) (j judge, err error) {
	j.points, j.shares = plain.Left(gapColumns), make([]float64, len(whitened))
	if j.plain, err = graph.Others(ctx, plain, linksAmong(plain.Rows), threads); err != nil {
		return judge{}, err
	}
	var total float64
	for i, v := range whitened {
		nearest, err := graph.OthersAmong(ctx, v.Dense, v.rows(), min(viewLinks, linksAmong(plain.Rows)), threads)
		if err != nil {
			return judge{}, err
		}
		j.views, j.shares[i] = append(j.views, nearest), math.Sqrt(weights[i])
		total += j.shares[i]
	}
	for i := range j.shares {
		j.shares[i] /= total
	}
	return j, nil
}

// possible cuts each list to the other members of the sample's cluster in number. A small cluster is not to blame for the rest.
func (p proposal) possible(nearest graph.Neighbours) [][]int {
	sizes, lists := make([]int, p.k), make([][]int, len(p.clusters))
	for _, c := range p.clusters {
		sizes[c]++
	}
	for i, rows := range nearest.Rows {
		lists[i] = rows[:min(len(rows), max(sizes[p.clusters[i]], partition.SmallestIsland)-1)]
	}
	return lists
}

// merit compares proposals of the same k, once they are weighed. Information alone would favour one large cluster
// and some splinters, and modularity alone even clusters. Gaps count once they are wider than a single cloud's.
func (j judge) merit(p proposal) float64 {
	var information float64
	for i, nearest := range j.views {
		links := partition.NeighboursWithin(len(p.clusters), p.k, viewLinks)
		information += j.shares[i] * graph.Information(p.possible(nearest.First(links)), p.clusters, p.k)
	}
	return information * max(p.evidence.Modularity, 0) * math.Sqrt(min(max(p.distinctness, 1), wellApart))
}

// surpasses says that p is better than a rival of the same k in every respect.
func (j judge) surpasses(p, rival proposal) bool {
	return p.distinctness > rival.distinctness && p.evidence.Modularity > rival.evidence.Modularity && j.merit(p) > plainMargin*j.merit(rival)
}

// weigh compares proposals of any k. Modularity rises with every split that the views bear out, and the
// plain graph's part in it lets a split count that only one view shows. But it also rises where a large
// cloud is cut in two, so the score falls steeply unless all touching clusters are distinct.
func (j judge) weigh(m *linear.Multiplier, p *proposal) {
	const plainShare, steepness = 0.25, 8
	modularity := plainShare * graph.CohesionOf(p.possible(j.plain), p.clusters, p.k).Modularity()
	for _, nearest := range j.views {
		modularity += (1 - plainShare) / float64(len(j.views)) * graph.CohesionOf(p.possible(nearest), p.clusters, p.k).Modularity()
	}
	if !p.measured {
		_, p.distinctness = partition.NewBorders(m, j.points, j.plain.Rows, p.clusters).Weakest()
	}
	separation := math.Pow(min(p.distinctness, 1), steepness) * min(float64(p.k)/float64(max(j.evident, 1)), 1)
	p.measured, p.evidence = true, method.Candidate{K: p.k, Separation: separation, Modularity: modularity, Score: separation * separation * max(modularity, 0)}
}
