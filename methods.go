package facet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/method/auto"
	"github.com/facetclust/facet/internal/method/baseline"
	"github.com/facetclust/facet/internal/method/biview"
	"github.com/facetclust/facet/internal/method/dcca"
	"github.com/facetclust/facet/internal/method/dsimvc"
	"github.com/facetclust/facet/internal/method/gcfagg"
	"github.com/facetclust/facet/internal/method/multilevel"
	"github.com/facetclust/facet/internal/method/simvc"
	"github.com/facetclust/facet/internal/setting"
)

// DefaultMethod is the method of a Config that names none.
const DefaultMethod = "auto"

// methods is the one table of methods. A line here gives a method its place in
// the command, in model files and in the conformance tests.
var methods = []method.Method{
	auto.Auto,
	baseline.KMeans,
	baseline.Spectral,
	baseline.SNF,
	baseline.CoReg,
	baseline.CCA,
	dcca.DCCA,
	dcca.DCCAE,
	simvc.SiMVC,
	simvc.CoMVC,
	biview.Completer,
	biview.MCMVCM,
	biview.MCMVCI,
	multilevel.MFLVC,
	multilevel.MFLVCPlus,
	multilevel.MCMVCPlus,
	multilevel.MCMVCPlusPlus,
	gcfagg.GCFAgg,
	dsimvc.DSIMVC,
	dsimvc.DSIMVCPlusPlus,
}

// Method describes a way to cluster.
type Method struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Source cites the method's paper.
	Source string `json:"source"`
	// MinViews and MaxViews bound the number of views. A MaxViews of 0 is no bound.
	MinViews int `json:"min_views"`
	MaxViews int `json:"max_views"`
	// MissingViews says whether samples may lack a view.
	MissingViews bool `json:"missing_views"`
	// Settings holds the defaults, for complete data and no preset.
	Settings []Setting `json:"settings"`
	Presets  []string  `json:"presets"`
}

// Setting is one key of Config.Settings, with its value.
type Setting struct {
	Key string `json:"key"`
	// Value is an int, a float64, a bool, a string or a []int.
	Value any    `json:"value"`
	Help  string `json:"help"`
	// Accepts says in words which values are valid.
	Accepts string `json:"accepts"`
}

// Text returns the value as Config.Settings spells it.
func (s Setting) Text() string { return setting.Setting(s).Text() }

// Methods describes every method.
func Methods() []Method {
	list := make([]Method, len(methods))
	for i, m := range methods {
		list[i] = describe(m)
	}
	return list
}

// FindMethod describes the method of that name.
func FindMethod(name string) (Method, error) {
	m, err := findMethod(name)
	if err != nil {
		return Method{}, err
	}
	return describe(m), nil
}

// ViewRange says in words how many views the method takes.
func (m Method) ViewRange() string {
	switch m.MaxViews {
	case 0:
		return fmt.Sprintf("%d or more", m.MinViews)
	case m.MinViews:
		return fmt.Sprint(m.MinViews)
	default:
		return fmt.Sprintf("%d to %d", m.MinViews, m.MaxViews)
	}
}

func (m Method) takes(views int) bool {
	return views >= m.MinViews && (m.MaxViews == 0 || views <= m.MaxViews)
}

func describe(m method.Method) Method {
	info := m.Info()
	described := Method{
		Name: info.Name, Summary: info.Summary, Source: info.Source,
		MinViews: info.MinViews, MaxViews: info.MaxViews, MissingViews: info.MissingViews,
		Presets: []string{},
	}
	for _, s := range setting.List(m.Settings("", false)) {
		described.Settings = append(described.Settings, Setting(s))
	}
	for _, p := range info.Presets {
		described.Presets = append(described.Presets, p.Name)
	}
	return described
}

func findMethod(name string) (method.Method, error) {
	i := slices.IndexFunc(methods, func(m method.Method) bool { return m.Info().Name == name })
	if i < 0 {
		return nil, fault.Usage.Errorf("unknown method %q: use one of %s", name, methodsThat(func(Method) bool { return true }))
	}
	return methods[i], nil
}

// findPreset returns the zero Preset for the name "".
func findPreset(m method.Method, name string) (method.Preset, error) {
	if name == "" {
		return method.Preset{}, nil
	}
	for _, p := range m.Info().Presets {
		if p.Name == name {
			return p, nil
		}
	}
	described := describe(m)
	way := fault.Usage.Errorf("leave %v out", fault.Field("Config.Preset"))
	if len(described.Presets) > 0 {
		way = errors.New("use one of " + strings.Join(described.Presets, ", "))
	}
	if others := methodsThat(func(m Method) bool { return slices.Contains(m.Presets, name) }); others != "" {
		way = fault.Usage.Errorf("%w, or a %v that has it: %s", way, fault.Field("Config.Method"), others)
	}
	return method.Preset{}, fault.Usage.Errorf("%s has no preset %q: %w", described.Name, name, way)
}

// methodsThat lists, for a message, the names of the methods that suit.
func methodsThat(suit func(Method) bool) string {
	var names []string
	for _, m := range Methods() {
		if suit(m) {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, ", ")
}
