package facet

import (
	"fmt"
	"maps"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/method"
)

var weightOption = fault.Field("Config.WeightOf")

// The bounds of a weight other than 0, well within which float32 still adds one view to another.
const lightest, heaviest = 1e-6, 1e6

func (c Config) checkWeights(m method.Method) error {
	if _, weighs := m.(method.Decider); !weighs && len(c.WeightOf) > 0 {
		return fault.Usage.Errorf("%s treats all views alike: leave %v out, or use %v", m.Info().Name, weightOption, fault.Field("Config.Method").Is(DefaultMethod))
	}
	for _, key := range slices.Sorted(maps.Keys(c.WeightOf)) {
		if weight := c.WeightOf[key]; weight != 0 && !(weight >= lightest && weight <= heaviest) {
			return fault.Usage.Errorf("%v gives view %q a weight of %v: use 0, or a number from %g to %g", weightOption, key, weight, lightest, heaviest)
		}
	}
	return nil
}

// weights returns Config.WeightOf by position.
func (c Config) weights(data *dataset.Data) (map[int]float64, error) {
	weights, err := byPosition(data.Views, weightOption, c.WeightOf)
	if err == nil && len(weights) == len(data.Views) && slices.Max(slices.Collect(maps.Values(weights))) == 0 {
		return nil, fault.Usage.Errorf("%v sets every view aside: give one of them a weight above 0", weightOption)
	}
	return weights, err
}

// Weights returns how much each view counts in the embedding. A view of weight 0 was set aside, and
// is not read. A method that treats its views alike gives each a weight of 1.
func (m *Model) Weights() []float64 { return m.state.Weights(len(m.views)) }

// warnOfViews names the views that the fit set aside and those that disagree, and tells of replicates.
func (f *fitting) warnOfViews(r *Result, uninformed []int) {
	for v, weight := range f.model.Weights() {
		if _, given := f.job.Weights[v]; weight == 0 && !given {
			r.warn(fmt.Sprintf("view %q was set aside: it shows no clear clusters of its own, and has little in common with the views that were used; "+
				"give it a weight to use it all the same", viewName(f.data, v)))
		}
	}
	for _, pair := range f.decision.Conflicts {
		r.warn(fmt.Sprintf("views %q and %q show different groupings: each has clear clusters, but those of one say little about the other's; "+
			"fit each view alone to see its own", viewName(f.data, pair[0]), viewName(f.data, pair[1])))
	}
	if f.decision.Replicates {
		r.warn("many samples are nearly copies of a few others, as replicates are, so each such group was counted once; " +
			"if those groups are the clusters that you want, give their number as k")
	}
	if len(uninformed) > 0 {
		r.warn(fmt.Sprintf("%d of the %d samples have no values in the views that were used, so their clusters are guesses, with a confidence of 0", len(uninformed), f.data.Samples()))
	}
}
