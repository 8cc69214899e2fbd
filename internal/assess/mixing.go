package assess

import (
	"context"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/method"
)

// Mixing says how often a sample's nearest neighbours in its own cluster are of another batch, over how
// often they would be by chance. It pools the views that have a weight, and is 0 if no cluster has two batches.
func Mixing(ctx context.Context, job method.Job, clusters []int, k int, weights []float64) (float64, error) {
	job, rows := sampled(job)
	ofRows := make([]int, len(rows))
	for i, row := range rows {
		ofRows[i] = clusters[row]
	}
	var across, byChance float64
	for v, weight := range weights {
		if weight == 0 {
			continue
		}
		points, present, err := job.Components(ctx, linear.NewTeam(job.Threads), v)
		if err != nil {
			return 0, err
		}
		for _, members := range cluster.Members(ofRows, k) {
			var having []int
			sizes := map[int]int{}
			for _, i := range members {
				if present[i] {
					having = append(having, i)
					sizes[job.Batches[i]]++
				}
			}
			if len(sizes) < 2 {
				continue
			}
			// More neighbours than a batch has members would mix the batches of a small cluster by force.
			nearest, err := graph.OthersAmong(ctx, points, having, min(max(len(having)/(4*len(sizes)), 1), maxNeighbours), job.Threads)
			if err != nil {
				return 0, err
			}
			for _, i := range having {
				byChance += float64(len(having)-sizes[job.Batches[i]]) / float64(len(having)-1)
				for _, other := range nearest.Rows[i] {
					if job.Batches[other] != job.Batches[i] {
						across += 1 / float64(len(nearest.Rows[i]))
					}
				}
			}
		}
	}
	return min(across/max(byChance, 1), 1), nil
}
