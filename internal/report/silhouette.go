package report

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

const (
	maxSilhouetteRows = 5000
	// silhouetteQuantiles is how many slices outline a cluster in a silhouette plot.
	silhouetteQuantiles = 25
)

// measureSilhouettes gives each cluster the mean and the spread of its samples' silhouettes in the embedding.
func (a *analysis) measureSilhouettes(ctx context.Context) error {
	strata := stratify(a.Run.Samples, a.Run.K, maxSilhouetteRows, func(row int) int { return a.Result.Clusters[row] }, a.random())
	var rows []int
	for _, s := range strata {
		rows = append(rows, s.rows...)
	}
	points := a.embeddingOf(rows)
	squares := make([]float32, points.Rows)
	for i := range squares {
		squares[i] = float32(linear.Dot(points.Row(i), points.Row(i)))
	}
	multiplier := linear.NewMultiplier(a.threads)
	defer multiplier.Close()
	const blockRows = 240
	values := make([]float64, 0, len(rows))
	for block := range slices.Chunk(points.Data, blockRows*points.Cols) {
		if err := ctx.Err(); err != nil {
			return err
		}
		products := multiplier.ABt(matrix.Dense{Rows: len(block) / points.Cols, Cols: points.Cols, Data: block}, points)
		for i := range products.Rows {
			point, distances := len(values), products.Row(i)
			for j, product := range distances {
				distances[j] = float32(math.Sqrt(math.Abs(float64(squares[point] + squares[j] - 2*product))))
			}
			distances[point] = 0
			values = append(values, silhouette(distances, strata, a.Result.Clusters[rows[point]]))
		}
	}
	for c, s := range strata {
		a.Clusters[c].setSilhouettes(values[:len(s.rows)])
		a.Silhouette += a.Clusters[c].Silhouette * share(s.size, a.Run.Samples)
		values = values[len(s.rows):]
	}
	a.SilhouetteRows = len(rows)
	return nil
}

// silhouette takes one point's distances to the rows of every stratum in turn.
func silhouette(distances []float32, strata []stratum, own int) float64 {
	sums, sizes := make([]float64, len(strata)), make([]float64, len(strata))
	for c, s := range strata {
		for _, distance := range distances[:len(s.rows)] {
			sums[c] += float64(distance)
		}
		sizes[c], distances = float64(len(s.rows)), distances[len(s.rows):]
	}
	return cluster.PointSilhouette(sums, sizes, own)
}

func (p *profile) setSilhouettes(values []float64) {
	for _, value := range values {
		p.Silhouette += value / float64(len(values))
	}
	slices.Sort(values)
	slices.Reverse(values)
	count := min(len(values), silhouetteQuantiles)
	for i := range count {
		p.quantiles = append(p.quantiles, values[(2*i+1)*len(values)/(2*count)])
	}
}
