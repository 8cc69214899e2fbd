package dataset

import (
	"fmt"

	"github.com/facetclust/facet/internal/load"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// Match returns a valid copy of d, sharing its values, that has the wanted
// views in their order and with their columns. Views are recognised by name,
// then by their features' names, then by width and position; features by name
// where both sides have names. A view that d lacks is absent from every
// sample, and NaN cells take the schema's means.
func (d *Data) Match(want []Schema) (*Data, error) {
	if err := d.checkShapes(); err != nil {
		return nil, err
	}
	have := make([]Schema, len(d.Views))
	for i, v := range d.Views {
		have[i] = v.schema()
	}
	pairing, err := load.Pair(outlines(have), outlines(want))
	if err != nil {
		return nil, err
	}
	out := d.clone()
	out.Decisions, out.Warnings = append(out.Decisions, pairing.Decisions...), append(out.Warnings, pairing.Warnings...)
	out.Views = make([]View, len(want))
	for i, schema := range want {
		if pairing.Views[i] == arrange.Absent {
			out.Views[i] = absentView(schema, d.Samples())
			continue
		}
		if schema.Means != nil && len(schema.Means) != schema.Columns {
			return nil, fmt.Errorf("the model's view %q has %d columns but %d means", schema.Name, schema.Columns, len(schema.Means))
		}
		v := d.Views[pairing.Views[i]]
		values := arrange.PickColumns(v.Observed(), pairing.Columns[i])
		out.Views[i] = View{Name: schema.Name, Features: schema.Features, Values: values, Present: v.Present}
		out.fillGaps(i, schema.Means)
	}
	if err := out.Validate(); err != nil {
		return nil, err
	}
	return out, nil
}

func absentView(schema Schema, n int) View {
	zeros := matrix.Sparse{Rows: n, Cols: schema.Columns, Starts: make([]int, n+1)}
	return View{Name: schema.Name, Features: schema.Features, Values: zeros, Present: make([]bool, n)}
}
