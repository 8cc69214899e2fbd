package method

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
	"github.com/facetclust/facet/internal/partition"
)

// Assigning is the Predictor of a network whose two results are the clusters' probabilities and the embedding.
func Assigning(evaluator *nn.Evaluator) Predictor {
	return func(ctx context.Context, job Job) (Prediction, error) {
		results, err := evaluator.Run(ctx, job.Sources())
		if err != nil {
			return Prediction{}, err
		}
		return Prediction{Placement: Likeliest(results[0]), Embedding: results[1]}, nil
	}
}

// Likeliest places each row in the cluster to which it gives the highest
// probability, the first among equals.
func Likeliest(probabilities matrix.Dense) partition.Placement {
	p := partition.Placement{Clusters: make([]int, probabilities.Rows), Confidence: make([]float32, probabilities.Rows)}
	for i := range probabilities.Rows {
		row := probabilities.Row(i)
		highest := slices.Max(row)
		// A mean of probabilities can round to just over 1.
		p.Clusters[i], p.Confidence[i] = slices.Index(row, highest), min(highest, 1)
	}
	return p
}
