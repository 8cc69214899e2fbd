package facet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/method"
	"github.com/facetclust/facet/internal/modelfile"
	"github.com/facetclust/facet/internal/scale"
	"github.com/facetclust/facet/internal/setting"
)

// The names in a model file. Each value of its metadata is JSON, but for the
// method's and the preset's names.
const (
	methodKey   = "method"
	presetKey   = "preset"
	settingsKey = "settings"
	seedKey     = "seed"
	viewsKey    = "views"
	scalingsKey = "scalings"
	numbersKey  = "cluster_numbers"

	statePrefix   = "state/"
	scalingPrefix = "scaling/"
)

// Save writes the model in the safetensors format. The same model always gives
// the same bytes, and any device can use it.
func (m *Model) Save(w io.Writer) error {
	if m.method == nil {
		return errNotFitted
	}
	file := modelfile.File{
		Metadata: map[string]string{methodKey: m.Method(), presetKey: m.preset.Name},
		Matrices: make(map[string]matrix.Dense),
	}
	for key, value := range map[string]any{
		settingsKey: m.Settings(), seedKey: m.seed, viewsKey: m.views, scalingsKey: m.Scalings(), numbersKey: m.numbers,
	} {
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("the model's %s: %w", key, err)
		}
		file.Metadata[key] = string(text)
	}
	for name, values := range m.state {
		file.Matrices[statePrefix+name] = values
	}
	for i, scaler := range m.scalers {
		file.Matrices[scalingPrefix+strconv.Itoa(i)] = scaler.Parameters
	}
	return modelfile.Model.Write(w, file)
}

// Load reads a model that Save wrote. It refuses a damaged file, and one that
// needs a newer Facet.
func Load(r io.Reader) (*Model, error) {
	file, err := modelfile.Model.Read(r)
	if err != nil {
		return nil, err
	}
	m := &Model{state: make(method.State)}
	if m.recipe, err = loadRecipe(file.Metadata); err != nil {
		return nil, fmt.Errorf("the model needs a newer Facet (%w)", err)
	}
	if err := m.restore(file); err != nil {
		return nil, modelfile.Model.Damaged(err)
	}
	return m, nil
}

func loadRecipe(metadata map[string]string) (recipe, error) {
	r, err := newRecipe(metadata[methodKey], metadata[presetKey], false)
	if err != nil {
		return recipe{}, err
	}
	return r, setting.Decode(r.settings, []byte(metadata[settingsKey]))
}

// restore fills in all but the recipe.
func (m *Model) restore(file modelfile.File) error {
	var kinds []scale.Kind
	for key, target := range map[string]any{seedKey: &m.seed, viewsKey: &m.views, scalingsKey: &kinds, numbersKey: &m.numbers} {
		if err := json.Unmarshal([]byte(file.Metadata[key]), target); err != nil {
			return fmt.Errorf("its %s: %w", key, err)
		}
	}
	m.k = len(m.numbers)
	if m.k < 2 || !isPermutation(m.numbers) {
		return errors.New("its clusters are misnumbered")
	}
	if len(kinds) != len(m.views) || !describe(m.method).takes(len(m.views)) {
		return fmt.Errorf("it has %d views and %d scalings", len(m.views), len(kinds))
	}
	for i, view := range m.views {
		scaler, err := restoreScaler(view, kinds[i], file.Matrices[scalingPrefix+strconv.Itoa(i)])
		if err != nil {
			return err
		}
		m.scalers = append(m.scalers, scaler)
	}
	for name, values := range file.Matrices {
		if name, ok := strings.CutPrefix(name, statePrefix); ok {
			m.state[name] = values
		}
	}
	return nil
}

func restoreScaler(view dataset.Schema, kind scale.Kind, parameters matrix.Dense) (scale.Scaler, error) {
	width := view.Columns
	if parameters.Cols != width || len(view.Means) != width || view.Features != nil && len(view.Features) != width {
		return scale.Scaler{}, fmt.Errorf("the parts of view %q differ in width", view.Name)
	}
	return scale.Restore(kind, parameters)
}

func isPermutation(numbers []int) bool {
	for i, number := range slices.Sorted(slices.Values(numbers)) {
		if number != i {
			return false
		}
	}
	return true
}
