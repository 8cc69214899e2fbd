package facet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/scale"
)

// autoScale leaves a view's scaling to the preset, or else to the method.
const autoScale = "auto"

func (c Config) checkScaleNames() error {
	known := []string{autoScale}
	for _, kind := range scale.Kinds() {
		known = append(known, string(kind))
	}
	for _, name := range append(slices.Sorted(maps.Values(c.ScaleOf)), cmp.Or(c.Scale, autoScale)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown scaling %q: use one of %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// learnScaling returns a scaler for each view.
func learnScaling(data *dataset.Data, config Config, r recipe) ([]scale.Scaler, error) {
	chosen, err := scaleOfEachView(data.Views, config.ScaleOf)
	if err != nil {
		return nil, err
	}
	scalers := make([]scale.Scaler, len(data.Views))
	for i, view := range data.Views {
		kind := scale.Kind(cmp.Or(chosen[i], config.Scale, autoScale))
		if kind == autoScale {
			ofPreset := cmp.Or(r.preset.ScalingOf[view.Name], r.preset.ScalingOf[strconv.Itoa(i+1)], r.preset.Scaling)
			kind = scale.Kind(cmp.Or(ofPreset, r.method.Info().Scaling))
		}
		if scalers[i], err = scale.Learn(kind, view.Values, view.Present); err != nil {
			return nil, err
		}
	}
	return scalers, nil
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
			return nil, fmt.Errorf("--scale names view %q, but the views are %q: use a name, or a position from 1", key, names)
		}
		if chosen[i] != "" {
			return nil, fmt.Errorf("--scale names view %q twice: keep one", names[i])
		}
		chosen[i] = scaleOf[key]
	}
	return chosen, nil
}
