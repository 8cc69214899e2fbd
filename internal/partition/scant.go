package partition

import (
	"github.com/facetclust/facet/internal/average"
	"github.com/facetclust/facet/internal/cluster"
	"github.com/facetclust/facet/internal/matrix"
)

// scant holds, by cluster, a rule's landmarks that average fewer than average.Fewest samples. Each is its cluster's only one.
type scant map[int]int

func scantOf(groups average.Groups, clusters []int) scant {
	s := scant{}
	for landmark, rows := range groups {
		if len(rows) < average.Fewest {
			s[clusters[rows[0]]] = landmark
		}
	}
	return s
}

// Widen serves a rule that was made from only some of the points, and so may have seen too few of a rare cluster.
// It takes the clusters in which the rule places them all, and returns one that averages the whole of such a
// cluster. It reports whether that is another rule.
func Widen(rule Rule, points matrix.Dense, clusters []int) (_ Rule, changed bool) {
	switch r := rule.(type) {
	case Vote:
		// The lean would still tell of the mean of the few.
		if r.Landmarks, changed = r.scant.widen(r.Landmarks, points, clusters, r.K()); changed {
			r.Lean = Lean{}
		}
		return r, changed
	case Interpolation:
		r.Landmarks, changed = r.scant.widen(r.Landmarks, points, clusters, r.K())
		return r, changed
	}
	return rule, false
}

func (s scant) widen(landmarks, points matrix.Dense, clusters []int, k int) (_ matrix.Dense, changed bool) {
	if len(s) == 0 {
		return landmarks, false
	}
	wider, members := matrix.Collect(landmarks), cluster.Members(clusters, k)
	for c, landmark := range s {
		if len(members[c]) >= average.Fewest {
			changed = true
			copy(wider.Row(landmark), average.Of(points, members[c]))
		}
	}
	return wider, changed
}
