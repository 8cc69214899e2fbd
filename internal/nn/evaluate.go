package nn

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// chunkRows is how many rows inference takes at once. A short chunk is padded, as
// a device's rounding may depend on the shape, and a row's result must not.
const chunkRows = 256

// NotFiniteError is Evaluate's error for a row whose output is infinite or NaN.
type NotFiniteError struct {
	Row int
	// ID is for a caller to fill in, since methods never see ids.
	ID string
}

func (e *NotFiniteError) Error() string {
	sample := strconv.Itoa(e.Row + 1)
	if e.ID != "" {
		sample = strconv.Quote(e.ID)
	}
	return "the network's output for sample " + sample + " is not finite; look for extreme values there, or fit with --scale minmax or a lower learning-rate setting"
}

// Evaluate runs a network in inference mode on every row of the tables, a chunk at
// a time. It returns a matrix, with a row a sample, for each tensor of trace.
func Evaluate(ctx context.Context, engine *tensor.Engine, tables []*tensor.Table, trace func(batch []*tensor.Tensor) []*tensor.Tensor) ([]matrix.Dense, error) {
	if err := engine.Err(); err != nil {
		return nil, err
	}
	samples := tables[0].Rows
	g, index := engine.NewGraph(tensor.Inference), engine.NewIndex(chunkRows)
	g.Exact = true // A model must place a sample alike on every CPU, with or without bfloat16.
	var chunks []*tensor.Variable
	var results []matrix.Dense
	for _, output := range trace(Batch(g, tables, index)) {
		chunk := engine.NewVariable(chunkRows, output.Cols())
		defer chunk.Free()
		g.Store(chunk, output)
		chunks, results = append(chunks, chunk), append(results, matrix.New(samples, output.Cols()))
	}
	program := g.Compile()
	defer program.Free()

	rows := make([]int, 0, chunkRows)
	for start := 0; start < samples; start += chunkRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows = rows[:0]
		for row := start; row < min(start+chunkRows, samples); row++ {
			rows = append(rows, row)
		}
		index.Set(rows)
		if err := program.Run(); err != nil {
			return nil, err
		}
		for i, result := range results {
			values := result.Data[start*result.Cols:][:len(rows)*result.Cols]
			chunks[i].Get(values)
			if at := slices.IndexFunc(values, notFinite); at >= 0 {
				return nil, &NotFiniteError{Row: start + at/result.Cols}
			}
		}
	}
	return results, engine.Err()
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
