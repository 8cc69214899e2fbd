package partition

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/average"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

// defaultVoters stand for some twenty samples.
const defaultVoters = 4

// Vote is the rule that lets a point's nearest landmarks vote for their clusters, the nearer the more.
//
// The confidence is the share of the voters that are of the winning cluster, in which the nth
// nearest counts 1/n. It asks no more voters than that cluster has landmarks.
type Vote struct {
	Landmarks matrix.Dense
	// Clusters holds the cluster of each landmark.
	Clusters []int
	// Voters is at most the number of landmarks.
	Voters int
	// Averaged says that the landmarks are averages. In a model of format 2 they are samples.
	Averaged bool
	// Lean is added to the logarithms of the votes.
	Lean Lean

	scant scant
}

// NewVote returns the rule for samples in clusters. It keeps averages of them, and none of the samples.
func NewVote(samples matrix.Dense, clusters []int) Vote {
	groups := average.Near(samples, clusters)
	return Vote{
		Landmarks: groups.Means(samples), Clusters: groups.Labels(clusters), Voters: min(defaultVoters, len(groups)),
		Averaged: true, scant: scantOf(groups, clusters),
	}
}

// K implements Rule.
func (v Vote) K() int { return slices.Max(v.Clusters) + 1 }

// Matrices implements Rule.
func (v Vote) Matrices() map[string]matrix.Dense {
	clusters := matrix.New(1, len(v.Clusters))
	for i, c := range v.Clusters {
		clusters.Data[i] = float32(c)
	}
	matrices := map[string]matrix.Dense{landmarksName: v.Landmarks, clustersName: clusters, neighboursName: matrix.RowOf(float32(v.Voters))}
	if v.Averaged {
		matrices[averagedName] = matrix.RowOf(1)
	}
	if len(v.Lean.Offsets) > 0 {
		matrices[directionsName], matrices[offsetsName] = v.Lean.Directions, matrix.RowOf(v.Lean.Offsets...)
	}
	return matrices
}

// Placer implements Rule.
func (v Vote) Placer(ctx context.Context, threads int) (Placer, error) {
	sizes, votes := make([]int, v.K()), make([]float64, v.K())
	for _, c := range v.Clusters {
		sizes[c]++
	}
	search, err := searchLandmarks(ctx, v.Landmarks, v.Voters, threads)
	return func(ctx context.Context, points matrix.Dense) (Placement, error) {
		placed := newPlacement(points.Rows)
		return placed, search(ctx, points, func(from int, nearest [][]int) {
			for i, voters := range nearest {
				winner := v.elect(points.Row(from+i), voters, sizes, votes)
				placed.Clusters[from+i], placed.Confidence[from+i] = winner, v.support(winner, voters[:min(len(voters), sizes[winner])])
			}
		})
	}, err
}

// elect counts in votes, which it finds and leaves at zero. The nearest voter wins a tie.
func (v Vote) elect(point []float32, voters, sizes []int, votes []float64) int {
	if first := v.Clusters[voters[0]]; seq.Every(voters, func(voter int) bool { return v.Clusters[voter] == first }) {
		return first
	}
	for _, voter := range voters {
		c := v.Clusters[voter]
		votes[c] += v.weight(cluster.SquaredDistance(point, v.Landmarks.Row(voter)), sizes[c])
	}
	winner, most := v.Clusters[voters[0]], math.Inf(-1)
	for _, voter := range voters {
		c := v.Clusters[voter]
		if score := math.Log(votes[c]) + v.Lean.likelihood(point, c); score > most {
			winner, most = c, score
		}
		votes[c] = 0
	}
	return winner
}

// weight takes a voter's squared distance, and the number of landmarks in its cluster. In many
// dimensions the voters are about equally far, and a small cluster must not be outvoted by numbers alone.
func (v Vote) weight(square float64, landmarks int) float64 {
	// It stands in for a squared distance of 0, and leaves the sum of the votes finite.
	const coincident = 1e-100
	square = max(square, coincident)
	if v.Averaged {
		// Even in pure noise, a sample's square from its own average of five is 2/3 of that from any other. Cubed, that outweighs three others.
		return 1 / (square * square * square)
	}
	const smallCluster, largeCluster = 10, 50
	return 1 / square / float64(min(max(landmarks, smallCluster), largeCluster))
}

func (v Vote) support(winner int, voters []int) float32 {
	var agreeing, total float32
	for rank, voter := range voters {
		total += 1 / float32(rank+1)
		if v.Clusters[voter] == winner {
			agreeing += 1 / float32(rank+1)
		}
	}
	return agreeing / total
}
