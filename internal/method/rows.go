package method

import (
	"math/rand/v2"
	"slices"
)

// Rows lists the samples that have the view.
func (v View) Rows() []int {
	var rows []int
	for row, present := range v.Present {
		if present {
			rows = append(rows, row)
		}
	}
	return rows
}

// Sample returns at most limit of rows, drawn at random, in rising order. It may reorder rows.
func Sample(rows []int, limit int, random *rand.Rand) []int {
	if len(rows) > limit {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		rows = rows[:limit]
	}
	slices.Sort(rows)
	return rows
}
