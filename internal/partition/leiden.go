package partition

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// Leiden finds the Communities of the landmarks' neighbour graph. Its rule is a Vote.
var Leiden = &Partitioner{
	Name: "leiden", Stage: "graph",
	start: func(ctx context.Context, points matrix.Dense, o Options) (cutter, error) {
		landmarks, search, err := linkLandmarks(ctx, points, o)
		return func(k int) (Rule, error) {
			found, err := search.Exactly(ctx, k)
			return NewVote(landmarks, found.Of), err
		}, err
	},
	atResolution: func(ctx context.Context, points matrix.Dense, resolution float64, o Options) (Rule, error) {
		landmarks, search, err := linkLandmarks(ctx, points, o)
		if err != nil {
			return nil, err
		}
		found, err := search.At(ctx, resolution)
		return NewVote(landmarks, found.Of), err
	},
}

const (
	leidenLandmarks  = 20000
	leidenNeighbours = 20
	// A search for k widens its bounds on the resolution by this factor, and then halves their ratio so many times.
	widening   = 4
	bisections = 6
	// lowestResolution is where a search gives up on getting fewer communities.
	lowestResolution = 1e-5
)

func linkLandmarks(ctx context.Context, points matrix.Dense, o Options) (matrix.Dense, *CommunitySearch, error) {
	landmarks := o.landmarks(points, leidenLandmarks, linear.NewRandom(o.Seed))
	// In small data, a cluster may have few members.
	links := min(cmp.Or(o.Neighbours, leidenNeighbours), int(math.Sqrt(float64(landmarks.Rows))))
	nearest, err := graph.Others(ctx, landmarks, links, o.Threads)
	return landmarks, NewCommunitySearch(graph.New(nearest, graph.Fading), o.Seed), err
}

// Communities divides a graph's nodes.
type Communities struct {
	// Of holds each node's community, numbered as they first appear. The caller must not change it.
	Of    []int
	Count int
	// Resolution is the one at which they were found.
	Resolution float64
}

// CommunitySearch runs the algorithm of Traag, Waltman and van Eck, "From Louvain to Leiden:
// Guaranteeing Well-connected Communities", on one graph. A result depends only on the graph, the
// seed and what is asked. It is not safe for concurrent use.
//
// Gonum has the algorithm too, but takes seconds on 5,000 nodes, and a search for k needs many runs.
type CommunitySearch struct {
	network network
	seed    uint64
	// known saves runs, since the searches for different k try many of the same resolutions.
	known map[float64]Communities
}

// NewCommunitySearch takes a graph without negative weights.
func NewCommunitySearch(g graph.Graph, seed uint64) *CommunitySearch {
	return &CommunitySearch{newNetwork(g), seed, map[float64]Communities{}}
}

// At returns communities of high modularity. At a resolution of 1 that is the usual measure, and a higher one gives more communities.
func (s *CommunitySearch) At(ctx context.Context, resolution float64) (Communities, error) {
	found, ok := s.known[resolution]
	if !ok {
		of := s.network.leiden(ctx, resolution, linear.NewRandom(s.seed))
		if err := ctx.Err(); err != nil {
			return Communities{}, err
		}
		found = Communities{of, renumber(of), resolution}
		s.known[resolution] = found
	}
	return found, nil
}

// Exactly returns k communities, from 1 to the number of nodes. It searches for a resolution that gives k. If
// none does, it takes the nearest with more, and merges those whose union costs the least modularity.
func (s *CommunitySearch) Exactly(ctx context.Context, k int) (Communities, error) {
	// At an endless resolution, each node is alone.
	nodes := len(s.network.degrees)
	finer := Communities{upTo(nodes), nodes, 1}
	low, high, resolution := 0.0, math.Inf(1), 1.0
	for left := bisections; left >= 0 && resolution >= lowestResolution && resolution <= float64(widening*nodes); {
		found, err := s.At(ctx, resolution)
		if err != nil || found.Count == k {
			return found, err
		}
		if found.Count < k {
			low = resolution
		} else if high = resolution; found.Count <= finer.Count {
			finer = found
		}
		switch {
		case low == 0:
			resolution /= widening
		case math.IsInf(high, 1):
			resolution *= widening
		default:
			resolution, left = math.Sqrt(low*high), left-1
		}
	}
	of := slices.Clone(finer.Of)
	s.network.mergeDown(ctx, of, k, finer.Resolution)
	return Communities{of, renumber(of), finer.Resolution}, ctx.Err()
}
