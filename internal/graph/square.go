package graph

import (
	"context"

	"github.com/facetclust/facet/internal/linear"
)

// square is a sparse square matrix without negative entries. Unlike a Graph, it need not be symmetric.
type square [][]Link

// add returns the sum of the terms, with the most largest entries of each row.
func add(ctx context.Context, team linear.Team, most int, terms ...square) (square, error) {
	identity := make(square, len(terms[0]))
	for i := range identity {
		identity[i] = []Link{{int32(i), 1}}
	}
	return identity.times(ctx, team, most, terms...)
}

func (m square) transposed() square {
	t := make(square, len(m))
	for i, row := range m {
		for _, link := range row {
			t[link.To] = append(t[link.To], Link{int32(i), link.Weight})
		}
	}
	return t
}

// times multiplies m by the sum of the terms, and keeps the most largest entries of each row.
func (m square) times(ctx context.Context, team linear.Team, most int, terms ...square) (square, error) {
	product := make(square, len(m))
	return product, team.EachBlock(ctx, len(m), blockRows, func(_ *linear.Multiplier, from, to int) {
		// The loop below writes one past the entries that it has counted.
		sums, entries := make([]float32, len(m)), make([]Link, len(m)+1)
		for i := from; i < to; i++ {
			count := 0
			for _, left := range m[i] {
				for _, term := range terms {
					count = addScaled(sums, entries, count, left.Weight, term[left.To])
				}
			}
			row := entries[:count]
			for place, link := range row {
				row[place].Weight, sums[link.To] = sums[link.To], 0
			}
			row = heaviest(row, most)
			// The spare place is for balance.
			product[i] = append(make([]Link, 0, len(row)+1), row...)
		}
	})
}

// addScaled adds factor times a row to sums. It lists each column that was 0 after the count entries, and returns the new count.
func addScaled(sums []float32, entries []Link, count int, factor float32, row []Link) int {
	// It keeps a sum from staying at 0, and so its column from being listed twice.
	const least = 1e-30
	for _, link := range row {
		sum := sums[link.To]
		entries[count].To = link.To
		if sum == 0 {
			count++
		}
		sums[link.To] = sum + (factor*link.Weight + least)
	}
	return count
}

// heaviest moves the count heaviest links to the front, in no order, and returns them. It is Hoare's selection.
func heaviest(links []Link, count int) []Link {
	if len(links) <= count {
		return links
	}
	for low, high := 0, len(links)-1; low < high; {
		pivot, i, j := links[count].Weight, low, high
		for i <= j {
			for links[i].Weight > pivot {
				i++
			}
			for links[j].Weight < pivot {
				j--
			}
			if i <= j {
				links[i], links[j] = links[j], links[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			low = i
		}
		if count < i {
			high = j
		}
	}
	return links[:count]
}
