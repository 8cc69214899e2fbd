package load

import (
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
)

// addStacks builds the views and the labels that Options.Stack and Options.StackLabels describe.
func (l *loader) addStacks(f file, variables []format.Variable) error {
	for _, names := range l.Stack {
		parts, err := findVariables(f, variables, names)
		if err != nil {
			return err
		}
		b, err := stackViews(f, parts)
		if err != nil {
			return err
		}
		l.blocks = append(l.blocks, b)
		l.decide("%s: a view is %s, one below the other", f.path, strings.Join(names, " and "))
	}
	if l.StackLabels == nil {
		return nil
	}
	parts, err := findVariables(f, variables, l.StackLabels)
	if err != nil {
		return err
	}
	labels := &annotation{name: strings.Join(l.StackLabels, "+"), path: f.path, rank: named}
	for _, v := range parts {
		part := f.block(v).asLabels(v, named)
		if part.problem != nil {
			return part.problem
		}
		labels.Classes = append(labels.Classes, part.Classes...)
	}
	l.annotations = append(l.annotations, labels)
	return nil
}

func findVariables(f file, variables []format.Variable, names []string) ([]format.Variable, error) {
	found := make([]format.Variable, len(names))
	for i, name := range names {
		at := slices.IndexFunc(variables, func(v format.Variable) bool { return v.Name == name && v.Numbers != nil })
		if at < 0 {
			return nil, fault.Input.Errorf("%s has no matrix %s to stack; name the views with %v", f.path, name, viewsOption)
		}
		found[i] = variables[at]
	}
	return found, nil
}

func stackViews(f file, parts []format.Variable) (*block, error) {
	_, width := parts[0].Numbers.Dims()
	var stack arrange.Stacked
	for _, v := range parts {
		if _, cols := v.Numbers.Dims(); cols != width {
			return nil, fault.Input.Errorf("%s: %s has %d columns but %s has %d, so they cannot be stacked",
				f.path, parts[0].Name, width, v.Name, cols)
		}
		stack = append(stack, v.Numbers)
	}
	name := strings.Join(collect(parts, func(v format.Variable) string { return v.Name }), "+")
	return &block{name: name, path: f.path, origin: f.path + ": " + name, values: stack, axis: Rows}, nil
}
