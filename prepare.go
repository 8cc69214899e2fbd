package facet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/prepare"
)

// autoScale leaves a view's scaling to the preset, or else to the method.
const autoScale = "auto"

func (c Config) checkScaleNames() error {
	known := append([]string{autoScale}, prepare.Scalings()...)
	for _, name := range append(slices.Sorted(maps.Values(c.ScaleOf)), cmp.Or(c.Scale, autoScale)) {
		if !slices.Contains(known, name) {
			return fault.Usage.Errorf("unknown scaling %q: use one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Kinds returns what each view's values are: the kind that it declares, or else the one that a fit would guess.
func Kinds(ctx context.Context, data *dataset.Data) ([]dataset.Kind, error) {
	if data == nil {
		return nil, errNoData
	}
	if err := data.Validate(); err != nil {
		return nil, err
	}
	return kindsOf(ctx, data)
}

func kindsOf(ctx context.Context, data *dataset.Data) ([]dataset.Kind, error) {
	kinds := make([]dataset.Kind, len(data.Views))
	for v := range kinds {
		kind, err := prepare.KindOf(ctx, plainView(data, v))
		if err != nil {
			return nil, err
		}
		kinds[v] = dataset.Kind(kind)
	}
	return kinds, nil
}

// plainView returns a view without its names.
func plainView(data *dataset.Data, v int) prepare.View {
	view := data.Views[v]
	if view.Present == nil {
		view.Present = slices.Repeat([]bool{true}, data.Samples())
	}
	return prepare.View{Values: view.Values, Observed: view.Observed(), Present: view.Present, Kind: prepare.Kind(view.Kind), Declared: view.Kind != ""}
}

// learnScaling returns each view's transform, as far as its scaling.
func learnScaling(ctx context.Context, data *dataset.Data, config Config, r recipe) ([]prepare.Transform, error) {
	chosen, err := byPosition(data.Views, fault.Field("Config.ScaleOf"), config.ScaleOf)
	if err != nil {
		return nil, err
	}
	transforms := make([]prepare.Transform, len(data.Views))
	for v, view := range data.Views {
		scaling := cmp.Or(chosen[v], config.Scale, autoScale)
		if scaling == autoScale {
			scaling = cmp.Or(r.preset.ScalingOf[view.Name], r.preset.ScalingOf[strconv.Itoa(v+1)], r.preset.Scaling, r.method.Info().Scaling)
		}
		if transforms[v], err = prepare.Scale(ctx, plainView(data, v), scaling); err != nil {
			return nil, fmt.Errorf("view %q: %w", viewName(data, v), err)
		}
	}
	return transforms, nil
}

// byPosition keys by position from 0 what an option keys by a view's name or position from 1.
func byPosition[T any](views []dataset.View, option fault.Option, byKey map[string]T) (map[int]T, error) {
	names := make([]string, len(views))
	for i, view := range views {
		names[i] = view.Name
	}
	chosen := map[int]T{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		i := slices.Index(names, key)
		if position, err := strconv.Atoi(key); i < 0 && err == nil {
			i = position - 1
		}
		if i < 0 || i >= len(views) {
			return nil, fault.Input.Errorf("%v names view %q, but the views are %q: use a name, or a position from 1", option, key, names)
		}
		if _, twice := chosen[i]; twice {
			return nil, fault.Usage.Errorf("%v names view %q twice: keep one", option, names[i])
		}
		chosen[i] = byKey[key]
	}
	return chosen, nil
}

// viewName names a view in a message.
func viewName(data *dataset.Data, v int) string { return cmp.Or(data.Views[v].Name, strconv.Itoa(v+1)) }
