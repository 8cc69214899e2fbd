package facet

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/method"
)

// ErrTrained is wrapped by the errors about a Config.Trained that cannot stand in for the fit's own training.
var ErrTrained = errors.New("cannot reuse the trained model")

// checkTrained compares Config.Trained with the model that is about to be trained, in all that a model records.
func (c Config) checkTrained(m *Model) error {
	trained := c.Trained
	if trained == nil {
		return nil
	}
	refuse := func(why string) error { return fault.Usage.Errorf("%w: %s", ErrTrained, why) }
	sameView := func(a, b dataset.Schema) bool { return a.Columns == b.Columns && slices.Equal(a.Means, b.Means) }
	switch _, decides := m.method.(method.Decider); {
	case trained.Method() != m.Method():
		return refuse(fmt.Sprintf("its method is %q, and this fit's is %q", trained.Method(), m.Method()))
	case decides:
		return refuse(fmt.Sprintf("a model of %s keeps only the embedding that suited its own clusters", m.Method()))
	case trained.seed != m.seed || c.K != 0 && trained.k != c.K:
		return refuse("it has another seed, or another number of clusters")
	case !reflect.DeepEqual(trained.Settings(), m.Settings()) || !slices.Equal(trained.Scalings(), m.Scalings()):
		return refuse("it has other settings, or another scaling")
	case !slices.EqualFunc(trained.views, m.views, sameView) || !slices.Equal(trained.kinds, m.kinds):
		return refuse("it is of other data, or of other views of it")
	}
	return nil
}
