// Package assess judges clusters without labels: how many there are, whether
// there are any, and which views they rest on. Each judgement is made on a bounded
// number of samples, so that its cost does not grow with the data.
package assess

import (
	"context"
	"math"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/prepare"
)

const (
	maxSamples    = 3000
	maxNeighbours = 10
	components    = 64
)

// Views holds a random sample of a job's rows, balanced. Unlike an embedding, they
// have not been trained to look clustered.
type Views struct {
	// job has only the sampled rows, and rows holds their numbers in the whole.
	job      method.Job
	rows     []int
	balanced []matrix.Dense
	// nearest holds, by view and row, the row's neighbours. An absent row has none.
	nearest [][][]int
}

// Sample draws rows of the job, balances them, and finds their neighbours in each view.
func Sample(ctx context.Context, job method.Job) (*Views, error) {
	random := job.Random()
	rows := matrix.Sample(random.Perm(job.Samples()), maxSamples, random)
	s := &Views{job: job.Only(rows), rows: rows}
	for _, view := range s.job.Views {
		balanced, err := prepare.Balancing{Components: components}.Balance(ctx, view, job.Seed, job.Threads)
		if err != nil {
			return nil, err
		}
		s.balanced = append(s.balanced, balanced)
	}
	return s, s.findNeighbours(ctx)
}

func (s *Views) findNeighbours(ctx context.Context) error {
	// In small data, a cluster may have few members.
	count := min(maxNeighbours, int(math.Sqrt(float64(len(s.rows)))))
	for v, view := range s.job.Views {
		present := view.Rows()
		found, err := graph.Others(ctx, matrix.Take(s.balanced[v], present), count, s.job.Threads)
		if err != nil {
			return err
		}
		nearest := make([][]int, len(s.rows))
		for i, others := range found.Rows {
			for _, j := range others {
				nearest[present[i]] = append(nearest[present[i]], present[j])
			}
		}
		s.nearest = append(s.nearest, nearest)
	}
	return nil
}
