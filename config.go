package facet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/setting"
)

// Config says how to fit. The zero value is valid. It can be written as JSON, which
// leaves out its functions, the checkpoint to resume from and the trained model.
type Config struct {
	// K is the number of clusters, at least 2. With 0, Fit chooses it.
	K int `json:"k,omitempty"`
	// MinK and MaxK bound Fit's choice of K, up to 200. Left at 0, they are 2 and at most 30.
	MinK int `json:"min_k,omitempty"`
	MaxK int `json:"max_k,omitempty"`
	// Method is the name of one of Methods. "" means DefaultMethod.
	Method string `json:"method,omitempty"`
	// Preset names a paper's scaling and settings for one data set. ReadData
	// also picks that paper's views.
	Preset string `json:"preset,omitempty"`
	// Settings changes the method's settings, and wins over the preset. Values
	// are spelled as on the command line: {"epochs": "50", "hidden": "256,256"}.
	Settings map[string]string `json:"settings,omitempty"`
	// Partition is the one of Partitions that divides the embedding into clusters.
	// "auto" and "" leave that to the method.
	Partition string `json:"partition,omitempty"`
	// Resolution, if above 0, decides the number of clusters in place of K: a higher
	// one gives more. It is a parameter of the partition "leiden", and implies it.
	Resolution float64 `json:"resolution,omitempty"`
	// Scale says how views are scaled: "none", "zscore", "minmax", "minmax-view",
	// "l2" or "log". "auto" and "" leave it to the preset or the method.
	Scale string `json:"scale,omitempty"`
	// ScaleOf wins over Scale for single views, keyed by name or by position from 1.
	ScaleOf map[string]string `json:"scale_of,omitempty"`
	// WeightOf gives single views a weight in place of the one that the default method would learn, of which
	// the highest is 1. A weight of 0 sets a view aside. It is keyed by name or by position from 1.
	WeightOf map[string]float64 `json:"weight_of,omitempty"`
	// Resamples is how many refits measure Result.Stability, up to 1000. With 0, that is DefaultResamples for
	// the default method and those without a network, and none for the others. NoResamples asks for none. It never changes a label.
	Resamples int `json:"resamples,omitempty"`
	// Seed decides every random choice. The same seed, data, precision and kind
	// of CPU give the same result, byte for byte.
	Seed     uint64   `json:"seed"`
	Hardware Hardware `json:"hardware,omitzero"`
	// Progress, if set, is called as a stage starts and after each of its
	// epochs, on the goroutine that called Fit.
	Progress    func(Progress)    `json:"-"`
	Track       Track             `json:"track,omitzero"`
	Checkpoints CheckpointOptions `json:"checkpoints,omitzero"`
	// Trained, if set, is the model of a fit of the same data that differed only in Partition or Resolution.
	// Fit takes its network in place of training one, with the same result. DefaultMethod cannot do so.
	Trained *Model `json:"-"`
}

// Validate checks all that can be checked without the data.
func (c Config) Validate() error {
	_, err := c.resolve(false)
	return err
}

// recipe is what a Config names.
type recipe struct {
	method   method.Method
	preset   method.Preset
	settings any
	// partitioner is nil if the method's network assigns the clusters.
	partitioner *partition.Partitioner
}

// resolve checks c and looks up its names. A method's defaults may depend on
// whether any views are missing.
func (c Config) resolve(missing bool) (recipe, error) {
	r, err := newRecipe(c.Method, c.Preset, missing)
	if err != nil {
		return recipe{}, err
	}
	if err := setting.Apply(r.settings, c.Settings); err != nil {
		return recipe{}, fault.Usage.Errorf("%s: %w", r.method.Info().Name, err)
	}
	r.partitioner, err = c.partitioner(r.method.Info())
	return r, cmp.Or(err, c.checkK(), c.checkResamples(), c.checkTrack(), c.checkScaleNames(), c.checkWeights(r.method), c.Hardware.Validate())
}

func newRecipe(methodName, presetName string, missing bool) (recipe, error) {
	m, err := findMethod(cmp.Or(methodName, DefaultMethod))
	if err != nil {
		return recipe{}, err
	}
	preset, err := findPreset(m, presetName)
	if err != nil {
		return recipe{}, err
	}
	return recipe{method: m, preset: preset, settings: m.Settings(presetName, missing)}, nil
}

// checkViews reports whether the method can take the data's views, and names
// the methods that can if it cannot.
func (r recipe) checkViews(data *dataset.Data) error {
	m, views := describe(r.method), len(data.Views)
	if !m.takes(views) {
		way := fault.Input.Errorf("choose them with %v", fault.Field("Options.Views"))
		if views < m.MinViews {
			way = errors.New("give one file a view, or see how the input was read with facet inspect")
		}
		return orMethods(fault.Input.Errorf("%s takes %s views and the data has %d: %w", m.Name, m.ViewRange(), views, way), data)
	}
	return r.checkMissing(data)
}

func (r recipe) checkMissing(data *dataset.Data) error {
	at := slices.IndexFunc(data.Views, func(view dataset.View) bool { return view.Count() < data.Samples() })
	if at < 0 {
		return nil
	}
	view := data.Views[at]
	lack := fmt.Sprintf("%d of %d samples lack view %q", data.Samples()-view.Count(), data.Samples(), view.Name)
	if data.IDs != nil {
		lack += fmt.Sprintf(" (the first is %q)", data.IDs[slices.Index(view.Present, false)])
	}
	if info := r.method.Info(); !info.MissingViews {
		return orMethods(fault.Input.Errorf("%s cannot take missing views, and %s: remove those samples", info.Name, lack), data)
	}
	if rule, ok := r.settings.(method.MissingRule); ok {
		if err := rule.RefuseMissing(); err != nil {
			return fault.Input.Errorf("%s, and %w", lack, err)
		}
	}
	return nil
}

// orMethods ends an error with the methods that can take the data, if any can.
func orMethods(err error, data *dataset.Data) error {
	complete := data.Complete()
	names := methodsThat(func(m Method) bool { return m.takes(len(data.Views)) && (complete || m.MissingViews) })
	if names == "" {
		return err
	}
	return fault.Input.Errorf("%w, or fit with another %v: %s", err, fault.Field("Config.Method"), names)
}
