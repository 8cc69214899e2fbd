package partition

import (
	"context"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
)

const defaultVoters = 10

// In many dimensions the voters are about equally far, so a small cluster would be outvoted by numbers alone. So a vote
// is divided by its cluster's size, within these bounds. Smaller clusters would draw in all that lies around them.
const smallCluster, largeCluster = 10, 50

// Vote is the rule that lets a point's nearest landmarks vote for their clusters, each by the
// inverse square of its distance. So a landmark keeps its own cluster, however small that is.
//
// The confidence is the share of the voters that are of the winning cluster, in which the nth
// nearest counts 1/n. It asks no more voters than that cluster has landmarks.
type Vote struct {
	Landmarks matrix.Dense
	// Clusters holds the cluster of each landmark.
	Clusters []int
	// Voters is at most the number of landmarks.
	Voters int
}

// NewVote returns the rule with the usual number of voters.
func NewVote(landmarks matrix.Dense, clusters []int) Vote {
	return Vote{landmarks, clusters, min(defaultVoters, landmarks.Rows)}
}

// K implements Rule.
func (v Vote) K() int { return slices.Max(v.Clusters) + 1 }

// Matrices implements Rule.
func (v Vote) Matrices() map[string]matrix.Dense {
	clusters := matrix.New(1, len(v.Clusters))
	for i, c := range v.Clusters {
		clusters.Data[i] = float32(c)
	}
	return map[string]matrix.Dense{landmarksName: v.Landmarks, clustersName: clusters, neighboursName: matrix.RowOf(float32(v.Voters))}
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
	// It stands in for a squared distance of 0, and leaves the sum of the votes finite.
	const coincident = 1e-100
	for _, voter := range voters {
		c := v.Clusters[voter]
		votes[c] += 1 / max(cluster.SquaredDistance(point, v.Landmarks.Row(voter)), coincident) / float64(min(max(sizes[c], smallCluster), largeCluster))
	}
	winner, most := v.Clusters[voters[0]], 0.0
	for _, voter := range voters {
		c := v.Clusters[voter]
		if votes[c] > most {
			winner, most = c, votes[c]
		}
		votes[c] = 0
	}
	return winner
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
