package method

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/partition"
)

// Decider is a Method that learns several embeddings, and keeps the one whose clusters suit the
// data best. So it chooses k and partitions by itself. Only a state that Decide returned can be compiled.
type Decider interface {
	Method
	// Decide takes the state that Fit returned for the job.
	Decide(ctx context.Context, job Job, state State, goal Goal) (Decision, error)
}

// Goal says how many clusters to make. A field that is 0 is left to the method.
type Goal struct{ K, Least, Most int }

// Decision is what a Decider settled on.
type Decision struct {
	State State
	// Rule places the state's embedding in clusters, which Partitioner is most like.
	Rule        partition.Rule
	Partitioner *partition.Partitioner
	// Candidates holds the evidence for each number of clusters, unless the goal had one.
	Candidates []Candidate
	// Apart says that real gaps divide the samples, though perhaps not into these clusters.
	Apart bool
	// Replicates says that many samples are nearly copies of others, and that each such group counted once.
	Replicates bool
	// Conflicts lists the pairs of views that each have clusters, but unrelated ones.
	Conflicts [][2]int
}

// Candidate is the evidence for one number of clusters.
type Candidate struct {
	K                             int
	Score, Separation, Modularity float64
}

// WeightsName is a row in the state of a method that weighs its views, with each one's weight.
const WeightsName = "weights"

// Weights returns the weight of each of so many views. They are all 1 unless the method weighs them.
func (s State) Weights(views int) []float64 {
	weights := slices.Repeat([]float64{1}, views)
	if stored := s[WeightsName].Data; len(stored) == views {
		for v, weight := range stored {
			weights[v] = float64(weight)
		}
	}
	return weights
}
