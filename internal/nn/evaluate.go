package nn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/tensor"
)

// chunkRows is how many rows inference takes at once. A short chunk is padded, as
// a device's rounding may depend on the shape, and a row's result must not.
const chunkRows = 256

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
				return nil, fmt.Errorf("the network's output for sample %d is not finite; look for extreme values there, or fit with --scale minmax or a lower learning-rate setting", start+at/result.Cols+1)
			}
		}
	}
	return results, engine.Err()
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
