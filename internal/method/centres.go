package method

import (
	"context"
	"fmt"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
)

const centresName = "centres"

// FindCentres runs k-means on an embedding, and keeps the centres in the state.
func (s State) FindCentres(ctx context.Context, job Job, embedding matrix.Dense, restarts int) (err error) {
	s[centresName], err = cluster.KMeans(ctx, embedding, job.K, cluster.KMeansOptions{Restarts: restarts, Seed: job.Seed, Threads: job.Threads})
	return err
}

// NearestCentres places each row of an embedding at the nearest of FindCentres' centres.
func (s State) NearestCentres(job Job, embedding matrix.Dense) (Prediction, error) {
	centres := s[centresName]
	if centres.Rows != job.K || centres.Cols != embedding.Cols {
		return Prediction{}, fmt.Errorf("the model is damaged: its centres are %d×%d, and its settings need %d×%d; fit it again",
			centres.Rows, centres.Cols, job.K, embedding.Cols)
	}
	clusters, confidence := cluster.Assign(embedding, centres)
	return Prediction{Clusters: clusters, Confidence: confidence, Embedding: embedding}, nil
}
