package partition

import (
	"context"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/seq"
)

const (
	// A search for k widens its bounds on the resolution by this factor, and then bisects them so many times.
	widening   = 4
	bisections = 10
	// lowestResolution is where a search gives up on getting fewer communities.
	lowestResolution = 1e-5
)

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
// Gonum has the algorithm too, but takes seconds on 5,000 nodes.
type CommunitySearch struct {
	network network
	seed    uint64
	// known saves runs, since the searches for different k try many of the same resolutions.
	known map[float64]Communities
	exact map[int]Communities
	// points is empty unless Among was called.
	points matrix.Dense
}

// NewCommunitySearch takes a graph without negative weights.
func NewCommunitySearch(g graph.Graph, seed uint64) *CommunitySearch {
	return &CommunitySearch{network: newNetwork(g), seed: seed, known: map[float64]Communities{}, exact: map[int]Communities{}}
}

// Among says where the nodes lie, and returns s. Where a graph falls into more
// than k parts, it cannot tell which belong together, and Ward's method then joins their points.
func (s *CommunitySearch) Among(points matrix.Dense) *CommunitySearch {
	s.points = points
	return s
}

// Graph returns the one that is searched, with one link at most between two nodes. The caller must not change it.
func (s *CommunitySearch) Graph() graph.Graph { return s.network.links }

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

// Exactly returns k communities, from 1 to the number of nodes. It raises the resolution until there
// are at least k, and searches for one that joins these into k. That search is on a graph with a node
// for each community, and so costs little. At the end, single nodes move to where they gain most.
func (s *CommunitySearch) Exactly(ctx context.Context, k int) (found Communities, err error) {
	found, ok := s.exact[k]
	if !ok {
		if found, err = s.search(ctx, k); err == nil {
			s.exact[k] = found
		}
	}
	return found, err
}

func (s *CommunitySearch) search(ctx context.Context, k int) (Communities, error) {
	fine, err := s.AtLeast(ctx, k)
	if err != nil || fine.Count == k {
		return fine, err
	}
	coarse := s.network.collapse(fine.Of, fine.Count)
	if s.points.Rows > 0 {
		if parts := coarse.leiden(ctx, 0, linear.NewRandom(s.seed)); renumber(parts) > k {
			return joinMeans(ctx, s.points, seq.Pick(parts, fine.Of), k)
		}
	}
	joined := coarse.join(ctx, k, fine.Resolution, s.seed)
	if err := ctx.Err(); err != nil {
		return Communities{}, err
	}
	of := seq.Pick(joined.Of, fine.Of)
	s.network.move(of, s.network.penalty(joined.Resolution), true, linear.NewRandom(s.seed))
	return Communities{of, renumber(of), joined.Resolution}, nil
}

// joinMeans takes each point's part, numbered as they first appear.
func joinMeans(ctx context.Context, points matrix.Dense, parts []int, k int) (Communities, error) {
	means, sizes := cluster.Means(points, parts, slices.Max(parts)+1)
	tree, err := newTreeOfMeans(ctx, means, sizes, linear.NewTeam(1))
	if err != nil {
		return Communities{}, err
	}
	return Communities{Of: seq.Pick(tree.Cut(k), parts), Count: k}, nil
}

// AtLeast returns the first communities of a rising resolution that are k or more.
func (s *CommunitySearch) AtLeast(ctx context.Context, k int) (Communities, error) {
	nodes, resolution := len(s.network.degrees), 1.0
	for ; resolution <= float64(nodes); resolution *= widening {
		if found, err := s.At(ctx, resolution); err != nil || found.Count >= k {
			return found, err
		}
	}
	return Communities{seq.UpTo(nodes), nodes, resolution}, nil
}

// join makes k communities of nodes that stay apart at the given resolution. If no lower one gives
// k, it takes the nearest with more, and merges those whose union costs the least modularity.
func (n network) join(ctx context.Context, k int, resolution float64, seed uint64) Communities {
	finer := Communities{seq.UpTo(len(n.degrees)), len(n.degrees), resolution}
	low, high := 0.0, resolution
	for left := bisections; finer.Count > k && left > 0 && high > lowestResolution && ctx.Err() == nil; {
		if resolution = high / widening; low > 0 {
			resolution, left = math.Sqrt(low*high), left-1
		}
		of := n.leiden(ctx, resolution, linear.NewRandom(seed))
		if count := renumber(of); count < k {
			low = resolution
		} else if high = resolution; count <= finer.Count {
			finer = Communities{of, count, resolution}
		}
	}
	n.mergeDown(ctx, finer.Of, k, finer.Resolution)
	return Communities{finer.Of, k, finer.Resolution}
}
