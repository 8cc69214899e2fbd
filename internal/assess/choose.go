package assess

import (
	"context"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

const (
	// samplesPerCluster enlarges the sample where there may be very many clusters.
	samplesPerCluster = 10
	restarts          = 5
)

// Candidate is the evidence for one number of clusters.
type Candidate struct {
	K          int
	Silhouette float64
}

// ChooseK returns the best number of clusters for an embedding, from least to most,
// and the evidence for each. most must not exceed the number of samples.
func ChooseK(ctx context.Context, job method.Job, embedding matrix.Dense, least, most int) (int, []Candidate, error) {
	random := job.Random()
	points := matrix.Take(embedding, method.Sample(random.Perm(embedding.Rows), max(maxSamples, samplesPerCluster*most), random))
	var candidates []Candidate
	best := 0
	for k := least; k <= most; k++ {
		job.Progress(method.Progress{Stage: "choose k", Epoch: k - least, Epochs: most - least + 1})
		centres, err := cluster.KMeans(ctx, points, k, cluster.KMeansOptions{Restarts: restarts, Seed: job.Seed, Threads: job.Threads})
		if err != nil {
			return 0, nil, err
		}
		clusters, _ := cluster.Assign(points, centres)
		candidates = append(candidates, Candidate{K: k, Silhouette: cluster.Silhouette(points, clusters, k)})
		if candidates[k-least].Silhouette > candidates[best].Silhouette {
			best = k - least
		}
	}
	job.Progress(method.Progress{Stage: "choose k", Epoch: len(candidates), Epochs: len(candidates)})
	return candidates[best].K, candidates, nil
}
