package method

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
)

// chunkRows is how many samples are placed at a time.
const chunkRows = 1 << 14

// Only returns the job for the given samples. It copies none of their values, so a sparse view stays sparse.
func (j Job) Only(rows []int) Job {
	views := make([]View, len(j.Views))
	for v, view := range j.Views {
		views[v] = View{Values: matrix.Pick(view.Values, rows), Present: make([]bool, len(rows))}
		for i, row := range rows {
			views[v].Present[i] = view.Present[row]
		}
	}
	j.Views = views
	return j
}

// InChunks returns the rows that compute gives for the job's samples, and asks for chunkRows
// at a time. So whatever compute makes on the way does not grow with the data.
func (j Job) InChunks(compute func(chunk Job) (matrix.Dense, error)) (matrix.Dense, error) {
	if j.Samples() <= chunkRows {
		return compute(j)
	}
	var all matrix.Dense
	rows := make([]int, 0, chunkRows)
	for from := 0; from < j.Samples(); from += chunkRows {
		rows = rows[:0]
		for row := from; row < min(from+chunkRows, j.Samples()); row++ {
			rows = append(rows, row)
		}
		part, err := compute(j.Only(rows))
		if err != nil {
			if bad, ok := errors.AsType[*nn.NotFiniteError](err); ok {
				bad.Row += from
			}
			return matrix.Dense{}, err
		}
		if from == 0 {
			all = matrix.New(j.Samples(), part.Cols)
		}
		copy(all.Data[from*all.Cols:], part.Data)
	}
	return all, nil
}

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
