package tsne

import (
	"cmp"
	"context"
	"slices"

	"github.com/facetclust/facet/internal/graph"
	"github.com/facetclust/facet/internal/matrix"
)

// link is the probability pᵢⱼ of a point i and its neighbour j. All links sum to 1.
type link struct {
	to     int32
	weight float32
}

// affinities returns each point's links, which are symmetric. All of a point's neighbours count
// alike. A Gaussian that reaches as far would need several times as many links, for each step to go through.
func affinities(ctx context.Context, points matrix.Dense, neighbours, threads int) ([][]link, error) {
	found, err := graph.Others(ctx, points, neighbours, threads)
	if err != nil {
		return nil, err
	}
	links := make([][]link, points.Rows)
	for i, others := range found.Rows {
		weight := 1 / float32(2*len(others)*points.Rows)
		for _, j := range others {
			links[i], links[j] = append(links[i], link{int32(j), weight}), append(links[j], link{int32(i), weight})
		}
	}
	for i := range links {
		links[i] = merged(links[i])
	}
	// One block is quicker to read through at every step.
	block := slices.Concat(links...)
	for i, some := range links {
		links[i], block = block[:len(some)], block[len(some):]
	}
	return links, nil
}

// merged adds up the links that lead to the same point.
func merged(links []link) []link {
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.to, b.to) })
	kept := links[:1]
	for _, l := range links[1:] {
		if last := &kept[len(kept)-1]; last.to == l.to {
			last.weight += l.weight
		} else {
			kept = append(kept, l)
		}
	}
	return kept
}
