package load

import (
	"fmt"
	"slices"
)

// Pairing says where some data has each of a model's views.
type Pairing struct {
	// Views holds each view's position in the data, or arrange.Absent, and Columns those of its features.
	Views               []int
	Columns             [][]int
	Decisions, Warnings []string
}

// Pair finds the wanted views among those that the data has.
func Pair(have, want []Schema) (*Pairing, error) {
	sources, err := pairViews(have, want)
	if err != nil {
		return nil, err
	}
	p := &Pairing{Views: sources, Columns: make([][]int, len(want))}
	for i, schema := range want {
		if sources[i] == absent {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the model's view %q is absent from every sample", schema.Name))
		} else if p.Columns[i], err = p.matchFeatures(have[sources[i]], schema); err != nil {
			return nil, err
		}
	}
	for i, v := range have {
		if !slices.Contains(sources, i) {
			p.Decisions = append(p.Decisions, fmt.Sprintf("left out %s, which the model does not use", v.Name))
		}
	}
	return p, nil
}

// viewRules lists the signs that a view is one of a model's, the surest first.
var viewRules = []func(Schema, Schema) bool{
	func(v, s Schema) bool {
		return sameName(v, s) && (v.Features == nil || s.Features == nil || overlap(v.Features, s.Features) > 0)
	},
	func(v, s Schema) bool { return v.Features != nil && slices.Equal(v.Features, s.Features) },
	func(v, s Schema) bool {
		return len(v.Features) == len(s.Features) && overlap(v.Features, s.Features) == 1
	},
	func(v, s Schema) bool { return overlap(v.Features, s.Features) >= 0.5 },
	sameName,
	func(v, s Schema) bool {
		return (v.Features == nil || s.Features == nil) && v.Columns == s.Columns
	},
}

func sameName(v, s Schema) bool { return v.Name != "" && v.Name == s.Name }

// pairViews returns, for each wanted view, the view that it is, or absent.
func pairViews(views []Schema, want []Schema) ([]int, error) {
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
			v.Name, counted(v.Columns, "feature"))
	}
	return sources, nil
}

// matchFeatures returns the columns of v that are the schema's features.
func (p *Pairing) matchFeatures(v, schema Schema) ([]int, error) {
	if v.Name != schema.Name && v.Name != "" {
		p.Decisions = append(p.Decisions, fmt.Sprintf("%s is the model's view %s", v.Name, schema.Name))
	}
	if v.Features == nil || schema.Features == nil {
		if v.Columns != schema.Columns {
			return nil, fmt.Errorf("view %q has %s but the model's view %q has %d: give the columns that it was fitted on",
				v.Name, counted(v.Columns, "feature"), schema.Name, schema.Columns)
		}
		return positions(v.Columns, func(int) bool { return true }), nil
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
		return nil, fmt.Errorf("view %q lacks %s of the model's view %q, %s: %s",
			v.Name, counted(len(lacking), "feature"), schema.Name, examples(lacking), way)
	}
	if extra := v.Columns - len(columns); extra > 0 {
		p.Decisions = append(p.Decisions, fmt.Sprintf("%s: left out %s that the model does not use", v.Name, counted(extra, "column")))
	}
	return columns, nil
}
