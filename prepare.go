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

func kindsOf(ctx context.Context, data *dataset.Data) (kinds []dataset.Kind, err error) {
	kinds = make([]dataset.Kind, len(data.Views))
	for v := range kinds {
		if kinds[v], err = prepare.KindOf(ctx, plainView(data, v)); err != nil {
			return nil, err
		}
	}
	return kinds, nil
}

// plainView returns a view without its names.
func plainView(data *dataset.Data, v int) prepare.View {
	view := data.Views[v]
	if view.Present == nil {
		view.Present = slices.Repeat([]bool{true}, data.Samples())
	}
	return prepare.View{Values: view.Values, Observed: view.Observed(), Present: view.Present, Kind: view.Kind, Declared: view.Kind != ""}
}

// learnScaling returns each view's transform, as far as its scaling.
func learnScaling(ctx context.Context, data *dataset.Data, config Config, r recipe) ([]prepare.Transform, error) {
	chosen, err := scaleOfEachView(data.Views, config.ScaleOf)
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
			return nil, fmt.Errorf("view %q: %w", cmp.Or(view.Name, strconv.Itoa(v+1)), err)
		}
	}
	return transforms, nil
}

// scaleOfEachView spreads Config.ScaleOf over the views. It leaves "" for those not named.
func scaleOfEachView(views []dataset.View, scaleOf map[string]string) ([]string, error) {
	names := make([]string, len(views))
	for i, view := range views {
		names[i] = view.Name
	}
	chosen := make([]string, len(views))
	for _, key := range slices.Sorted(maps.Keys(scaleOf)) {
		i := slices.Index(names, key)
		if position, err := strconv.Atoi(key); i < 0 && err == nil {
			i = position - 1
		}
		if i < 0 || i >= len(views) {
			return nil, fault.Input.Errorf("%v names view %q, but the views are %q: use a name, or a position from 1", fault.Field("Config.ScaleOf"), key, names)
		}
		if chosen[i] != "" {
			return nil, fault.Usage.Errorf("%v names view %q twice: keep one", fault.Field("Config.ScaleOf"), names[i])
		}
		chosen[i] = scaleOf[key]
	}
	return chosen, nil
}
