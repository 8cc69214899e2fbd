package report

import (
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
)

// stratum is a random sample of the rows of one group.
type stratum struct {
	rows []int
	// size counts all of the group's rows.
	size int
}

// offer is reservoir sampling: it keeps at most limit rows, and each offered row is as likely to stay.
func (s *stratum) offer(row, limit int, random *rand.Rand) {
	s.size++
	if len(s.rows) < limit {
		s.rows = append(s.rows, row)
	} else if place := random.IntN(s.size); place < limit {
		s.rows[place] = row
	}
}

// drawRows returns at most limit of the rows, in random order. So any first few are a fair sample too.
func drawRows(samples, limit int, random *rand.Rand) []int {
	var s stratum
	for row := range samples {
		s.offer(row, limit, random)
	}
	random.Shuffle(len(s.rows), func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
	return s.rows
}

// stratify keeps all rows if there are no more than limit, and otherwise an equal number from
// each group, so that a small group is measured as well as a large one. A row of group -1 is left out.
func stratify(samples, groups, limit int, groupOf func(row int) int, random *rand.Rand) []stratum {
	if samples > limit {
		limit = max(limit/groups, 2)
	}
	strata := make([]stratum, groups)
	for row := range samples {
		if group := groupOf(row); group >= 0 {
			strata[group].offer(row, limit, random)
		}
	}
	return strata
}

// upTo returns 0, 1, 2 and so on, to just below count.
func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// pick returns the values at the given places.
func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

// embeddingOf copies rows of the embedding.
func (a *analysis) embeddingOf(rows []int) matrix.Dense {
	return matrix.Dense{Rows: len(rows), Cols: len(a.Result.Embedding[0]), Data: slices.Concat(pick(a.Result.Embedding, rows)...)}
}

// shortlist keeps the items with the lowest keys, the lowest first, and the earlier among equals.
type shortlist[T any] struct {
	keys  []float64
	items []T
}

func (s *shortlist[T]) offer(item T, key float64, limit int) {
	place := len(s.keys)
	for place > 0 && key < s.keys[place-1] {
		place--
	}
	if place < limit {
		kept := min(len(s.keys), limit-1)
		s.keys, s.items = slices.Insert(s.keys[:kept], place, key), slices.Insert(s.items[:kept], place, item)
	}
}

// share is part over whole, or 0 if the whole is.
func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
