package auto

import (
	"context"
	"math/rand/v2"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
)

const (
	// fewLinks is the neighbours in the sparse graph, and the landmarks that place a sample.
	fewLinks = 10
	// clusterShare bounds the links by a share of the mean size of a cluster.
	clusterShare = 0.75
	// clearGap is how many times harder than into k parts a graph must be to cut into k+1.
	clearGap = 20
)

func (auto) Divide(ctx context.Context, job method.Job, state method.State, embedding matrix.Dense) error {
	s := job.Settings.(*settings)
	spectrum := func(landmarks matrix.Dense, random *rand.Rand) (matrix.Dense, error) {
		return s.spectrum(ctx, job, landmarks, random)
	}
	return method.GraphCut{Landmarks: s.Landmarks, Neighbours: fewLinks, Restarts: s.Restarts, Spectrum: spectrum}.Divide(ctx, job, state, embedding)
}

// spectrum returns the leading eigenvectors of the landmarks' graph. Many links keep
// a tight corner of a cluster from being cut off, but drown a cluster that has fewer
// members. So the sparse graph is taken where it falls into k parts by itself.
func (s *settings) spectrum(ctx context.Context, job method.Job, landmarks matrix.Dense, random *rand.Rand) (matrix.Dense, error) {
	solve := func(links, count int) ([]float64, matrix.Dense, error) {
		graph, err := cluster.NewGraph(ctx, landmarks, links, job.Threads)
		if err != nil {
			return nil, matrix.Dense{}, err
		}
		return graph.Spectrum(ctx, count, random, job.Threads)
	}
	links := max(min(s.Links, int(clusterShare*float64(landmarks.Rows)/float64(job.K))), 1)
	if links > fewLinks {
		values, vectors, err := solve(fewLinks, job.K+1)
		if err != nil || fallsApart(values) {
			return vectors, err
		}
	}
	_, vectors, err := solve(links, job.K)
	return vectors, err
}

// fallsApart says whether all of a graph's leading eigenvalues but the last are nearly 1.
func fallsApart(values []float64) bool {
	// Eigenvalues are no more exact than this, and a graph in k+1 parts must not pass by rounding.
	const rounding = 1e-4
	k := len(values) - 1
	return 1-values[k] > clearGap*max(1-values[k-1], rounding)
}
