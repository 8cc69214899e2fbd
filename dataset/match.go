package dataset

import (
	"fmt"
	"slices"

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
	sources, err := pairViews(d.Views, want)
	if err != nil {
		return nil, err
	}
	out := d.clone()
	out.Views = make([]View, len(want))
	for i, schema := range want {
		if sources[i] == absent {
			out.Views[i] = absentView(schema, d.Samples())
			out.Warnings = append(out.Warnings, fmt.Sprintf("the model's view %q is absent from every sample", schema.Name))
			continue
		}
		if out.Views[i], err = out.matchFeatures(d.Views[sources[i]], schema); err != nil {
			return nil, err
		}
		if schema.Means != nil && len(schema.Means) != schema.Columns {
			return nil, fmt.Errorf("the model's view %q has %d columns but %d means", schema.Name, schema.Columns, len(schema.Means))
		}
		out.fillGaps(i, schema.Means)
	}
	for i, v := range d.Views {
		if !slices.Contains(sources, i) {
			out.Decisions = append(out.Decisions, fmt.Sprintf("left out %s, which the model does not use", v.Name))
		}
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

// viewRules lists the signs that a view is one of a model's, the surest first.
var viewRules = []func(View, Schema) bool{
	func(v View, s Schema) bool {
		return sameName(v, s) && (v.Features == nil || s.Features == nil || overlap(v.Features, s.Features) > 0)
	},
	func(v View, s Schema) bool { return v.Features != nil && slices.Equal(v.Features, s.Features) },
	func(v View, s Schema) bool {
		return len(v.Features) == len(s.Features) && overlap(v.Features, s.Features) == 1
	},
	func(v View, s Schema) bool { return overlap(v.Features, s.Features) >= 0.5 },
	sameName,
	func(v View, s Schema) bool {
		return (v.Features == nil || s.Features == nil) && v.Columns() == s.Columns
	},
}

func sameName(v View, s Schema) bool { return v.Name != "" && v.Name == s.Name }

// pairViews returns, for each wanted view, the view that it is, or absent.
func pairViews(views []View, want []Schema) ([]int, error) {
	sources := slices.Repeat([]int{absent}, len(want))
	unpaired := func() (spare, open []int) {
		for v := range views {
			if !slices.Contains(sources, v) {
				spare = append(spare, v)
			}
		}
		for s := range want {
			if sources[s] == absent {
				open = append(open, s)
			}
		}
		return spare, open
	}
	for _, alike := range viewRules {
		// A pair counts only if neither side has another match.
		spare, open := unpaired()
		for _, s := range open {
			found := filter(spare, func(v int) bool { return alike(views[v], want[s]) })
			if len(found) == 1 && len(filter(open, func(o int) bool { return alike(views[found[0]], want[o]) })) == 1 {
				sources[s] = found[0]
			}
		}
	}

	spare, open := unpaired()
	if len(spare) == len(open) {
		for i, s := range open {
			sources[s] = spare[i]
		}
	} else if len(spare) > 0 && len(open) > 0 {
		v := views[spare[0]]
		return nil, fmt.Errorf("cannot tell which of the model's views, %s, is %q (%s): give it that view's name, or give every view in order (--views)",
			list(collect(open, func(s int) string { return fmt.Sprintf("%q (%d)", want[s].Name, want[s].Columns) })),
			v.Name, counted(v.Columns(), "feature"))
	}
	return sources, nil
}

// matchFeatures gives a view the schema's name and columns, and records in d what that took.
func (d *Data) matchFeatures(v View, schema Schema) (View, error) {
	if v.Name != schema.Name && v.Name != "" {
		d.Decisions = append(d.Decisions, fmt.Sprintf("%s is the model's view %s", v.Name, schema.Name))
	}
	out := View{Name: schema.Name, Features: schema.Features, Values: v.Values, Present: v.Present}
	if v.Features == nil || schema.Features == nil {
		if v.Columns() != schema.Columns {
			return View{}, fmt.Errorf("view %q has %s but the model's view %q has %d: give the columns that it was fitted on",
				v.Name, counted(v.Columns(), "feature"), schema.Name, schema.Columns)
		}
		return out, nil
	}

	// Names may repeat, so the second of a name matches the second.
	unused := make(map[string][]int, len(v.Features))
	for j, name := range v.Features {
		unused[canonical(name)] = append(unused[canonical(name)], j)
	}
	var columns []int
	var lacking []string
	for _, name := range schema.Features {
		if left := unused[canonical(name)]; len(left) > 0 {
			columns, unused[canonical(name)] = append(columns, left[0]), left[1:]
		} else {
			lacking = append(lacking, name)
		}
	}
	if lacking != nil {
		way := "add each as a column, of NA if it is unknown"
		if spare := filter(v.Features, func(name string) bool { return len(unused[canonical(name)]) > 0 }); len(spare) > 0 {
			way += ", or rename one of " + examples(spare)
		}
		return View{}, fmt.Errorf("view %q lacks %s of the model's view %q, %s: %s",
			v.Name, counted(len(lacking), "feature"), schema.Name, examples(lacking), way)
	}
	if extra := v.Columns() - len(columns); extra > 0 {
		d.Decisions = append(d.Decisions, fmt.Sprintf("%s: left out %s that the model does not use", v.Name, counted(extra, "column")))
	}
	out.Values = pickColumns(v.Values, columns)
	return out, nil
}
