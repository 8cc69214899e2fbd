package method

import (
	"slices"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/partition"
)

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
