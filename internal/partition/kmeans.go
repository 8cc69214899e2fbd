package partition

import (
	"cmp"
	"context"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
)

// KMeans runs k-means on all the points. Its rule is Centres.
var KMeans = &Partitioner{Name: "kmeans", start: func(ctx context.Context, points matrix.Dense, o Options) (cutter, error) {
	return func(k int) (Rule, error) { return findCentres(ctx, points, k, o) }, nil
}}

const defaultRestarts = 10

func findCentres(ctx context.Context, points matrix.Dense, k int, o Options) (Centres, error) {
	centres, err := cluster.KMeans(ctx, points, k, cluster.KMeansOptions{Restarts: cmp.Or(o.Restarts, defaultRestarts), Seed: o.Seed, Threads: o.Threads})
	return Centres{centres}, err
}

// Centres is the rule that places a point at the nearest row. The confidence is one
// less the ratio of the distances to the two nearest.
type Centres struct{ matrix.Dense }

// K implements Rule.
func (c Centres) K() int { return c.Rows }

// Matrices implements Rule.
func (c Centres) Matrices() map[string]matrix.Dense {
	return map[string]matrix.Dense{centresName: c.Dense}
}

// Placer implements Rule.
func (c Centres) Placer(context.Context, int) (Placer, error) {
	return func(ctx context.Context, points matrix.Dense) (Placement, error) {
		if points.Cols != c.Cols {
			return Placement{}, errMisfit
		}
		clusters, confidence := cluster.Assign(points, c.Dense)
		return Placement{clusters, confidence}, ctx.Err()
	}, nil
}
