package report

import (
	"context"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/output"
)

const neighbours = 5

// cohesion is the share of the samples' nearest neighbours that are in their cluster, beside what chance would give.
type cohesion struct{ Share, Chance float64 }

// kappa is 0 for chance, and 1 if every neighbour is in the same cluster.
func (c cohesion) kappa() float64 { return 1 - (1-c.Share)/max(1-c.Chance, 1e-9) }

// cohesionOf takes values with a row for each of two or more samples.
func (a *analysis) cohesionOf(ctx context.Context, values matrix.Dense, rows []int) (cohesion, error) {
	clusters := pick(a.Result.Clusters, rows)
	sizes := output.Sizes(clusters, a.Run.K)
	// Where clusters are tiny, a sample has few neighbours of its own kind to find.
	nearest, err := cluster.Others(ctx, values, min(max(len(rows)/(2*a.Run.K), 1), neighbours), a.threads)
	if err != nil {
		return cohesion{}, err
	}
	var links, within, pairs int
	for i, others := range nearest {
		// However far a small cluster lies from the rest, its further neighbours are outside it.
		fellows := sizes[clusters[i]] - 1
		for _, j := range others[:min(len(others), max(fellows, 1))] {
			links++
			pairs += fellows
			if clusters[i] == clusters[j] {
				within++
			}
		}
	}
	return cohesion{Share: share(within, links), Chance: share(pairs, links*(len(rows)-1))}, nil
}
