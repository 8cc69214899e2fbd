package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/run"
)

// checkAlone checks that a method can fit each view alone, with these missing rates.
func (s scope) checkAlone(name string, rates []float64) {
	v := s.get("each-view")
	if method, _ := facet.FindMethod(name); method.MinViews > 1 {
		v.fail("%s needs %d views or more, so it cannot fit each view alone: move each-view into a [[variant]] with other methods", name, method.MinViews)
	}
	if slices.Max(rates) > 0 {
		v.fail("a view alone has none to hide: give its variant missing-rates = 0")
	}
}

// Alone returns the row once for each of its input's views. Each keeps only the options that bear on its view.
func (r Row) Alone(views []dataset.View) []Row {
	rows := make([]Row, len(views))
	for i, view := range views {
		flags := make(map[string][]string)
		maps.Copy(flags, r.Fit.Flags)
		flags["views"], flags["weight"] = []string{run.JoinNames([]string{view.Name})}, nil
		flags["scale"] = scaleAlone(flags["scale"], views, i)
		if flags["kind"] != nil {
			flags["kind"] = unless("", string(view.Kind))
		}
		rows[i] = r
		rows[i].View, rows[i].Fit.Flags = view.Name, withoutEmpty(flags)
	}
	return rows
}

// scaleAlone returns the one of a list of KIND and VIEW=KIND that holds for a view, as a KIND.
func scaleAlone(scales []string, views []dataset.View, view int) (kept []string) {
	var own, unknown []string
	for _, scale := range scales {
		at := strings.LastIndex(scale, "=")
		if at < 0 {
			kept = []string{scale}
			continue
		}
		i := slices.IndexFunc(views, func(v dataset.View) bool { return v.Name == scale[:at] })
		if position, err := strconv.Atoi(scale[:at]); i < 0 && err == nil {
			i = position - 1
		}
		switch {
		case i == view:
			own = []string{scale[at+1:]}
		case i < 0 || i >= len(views):
			// The fit reports it.
			unknown = append(unknown, scale)
		}
	}
	if own != nil {
		kept = own
	}
	return slices.Concat(kept, unknown)
}
