package partition

import (
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// Lean is a linear discriminant that decides where voters disagree. A border that only the nearest landmarks draw
// wanders with them, whereas this learns from all members of a cluster. The zero value leans to no cluster.
type Lean struct {
	// Directions has a row, and Offsets an element, for each cluster. Its log-likelihood is x·direction + offset.
	Directions matrix.Dense
	Offsets    []float32
}

// NewLean takes the clusters for normal clouds that share one covariance. It keeps one mix of the clusters' means for each.
func NewLean(samples matrix.Dense, clusters []int) Lean {
	// The ridge is this share of the variance along a typical direction of the spread, so a faint direction does not decide.
	const ridgeShare = 0.5
	m := linear.NewMultiplier(1)
	defer m.Close()
	means, _ := cluster.Means(samples, clusters, slices.Max(clusters)+1)
	residuals := matrix.Take(samples, seq.UpTo(samples.Rows))
	for i, c := range clusters {
		linear.AddScaled(residuals.Row(i), -1, means.Row(c))
	}
	covariance, trace := m.AtB(residuals, residuals), 0.0
	linear.Scale(covariance.Data, 1/float64(samples.Rows))
	for j := range covariance.Rows {
		trace += float64(covariance.Row(j)[j])
	}
	if trace == 0 {
		return Lean{}
	}
	within, err := linear.Whiten(covariance, ridgeShare*linear.Dot(covariance.Data, covariance.Data)/trace)
	if err != nil {
		// The clusters have next to no spread, and so no border is in doubt.
		return Lean{}
	}
	directions, offsets := clouds{means: means, within: within}.likelihoods(m)
	return Lean{directions, offsets}
}

func (l Lean) likelihood(point []float32, c int) float64 {
	if len(l.Offsets) == 0 {
		return 0
	}
	return linear.Dot(point, l.Directions.Row(c)) + float64(l.Offsets[c])
}
