package graph

import (
	"context"

	"github.com/facetclust/facet/internal/kernel"
	"github.com/facetclust/facet/internal/linear"
	"github.com/facetclust/facet/internal/matrix"
)

// blockRows is how many queries' scores are held at once.
const blockRows = 192

var kernels = kernel.Best()

// scannedRows is how many candidates' scores for a block of queries stay in cache.
const scannedRows = 256

// scan offers some rows of candidates to the list of each query.
func scan(ctx context.Context, m *linear.Multiplier, queries matrix.Dense, lists []*shortlist, candidates matrix.Dense, from, to int) {
	for ; from < to && ctx.Err() == nil; from += scannedRows {
		scores := m.Scores(queries, candidates.Slice(from, min(from+scannedRows, to)), nil)
		for i, list := range lists {
			list.offer(scores.Row(i), from)
		}
	}
}

// shortlist holds the best rows so far, by falling score, up to its slices' capacity.
type shortlist struct {
	rows   []int
	scores []float32
}

func newShortlists(count, limit int) []*shortlist {
	rows, scores := make([]int, count*limit), make([]float32, count*limit)
	memory, lists := make([]shortlist, count), make([]*shortlist, count)
	for i := range lists {
		from, to := i*limit, (i+1)*limit
		memory[i] = shortlist{rows[from:from:to], scores[from:from:to]}
		lists[i] = &memory[i]
	}
	return lists
}

// offer considers the rows from first on.
func (s *shortlist) offer(scores []float32, first int) {
	for ; len(s.rows) < cap(s.rows) && len(scores) > 0; scores, first = scores[1:], first+1 {
		s.rows, s.scores = append(s.rows, 0), append(s.scores, 0)
		s.replaceLast(first, scores[0])
	}
	if len(scores) == 0 || len(s.rows) == 0 {
		return
	}
	// Few scores get in, so a kernel rules them out: all at once, or else a run at a time.
	const run = 32
	worst := s.scores[len(s.scores)-1]
	if kernels.Largest(scores) <= worst {
		return
	}
	for from := 0; from < len(scores); from += run {
		some := scores[from:min(from+run, len(scores))]
		if kernels.Largest(some) <= worst {
			continue
		}
		for j, score := range some {
			if score > worst {
				s.replaceLast(first+from+j, score)
				worst = s.scores[len(s.scores)-1]
			}
		}
	}
}

func (s *shortlist) replaceLast(row int, score float32) {
	place := len(s.scores) - 1
	for ; place > 0 && score > s.scores[place-1]; place-- {
		s.rows[place], s.scores[place] = s.rows[place-1], s.scores[place-1]
	}
	s.rows[place], s.scores[place] = row, score
}
