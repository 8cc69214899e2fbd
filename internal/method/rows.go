package method

import (
	"errors"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/nn"
)

// chunkRows is how many samples are placed at a time.
const chunkRows = 1 << 14

// Only returns the job for the given samples. It copies none of their values, so a sparse view stays sparse.
func (j Job) Only(rows []int) Job {
	views := make([]View, len(j.Views))
	for v, view := range j.Views {
		views[v] = view.Only(rows)
	}
	projected := make(map[int]View, len(j.projected))
	for v, view := range j.projected {
		projected[v] = view.Only(rows)
	}
	j.Views, j.projected = views, projected
	if all := j.Batches; all != nil {
		j.Batches = make([]int, len(rows))
		for i, row := range rows {
			j.Batches[i] = all[row]
		}
	}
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
