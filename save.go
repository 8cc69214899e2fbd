package facet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/assess/novelty"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/modelfile"
	"github.com/facetclust/facet/internal/partition"
	"github.com/facetclust/facet/internal/prepare"
	"github.com/facetclust/facet/internal/prepare/harmony"
	"github.com/facetclust/facet/internal/setting"
)

// The names in a model file. Each value of its metadata is JSON, but for the
// names of the method, the preset and the partition.
const (
	methodKey    = "method"
	presetKey    = "preset"
	settingsKey  = "settings"
	seedKey      = "seed"
	viewsKey     = "views"
	kindsKey     = "kinds"
	partitionKey = "partition"
	numbersKey   = "cluster_numbers"
	// A model that cannot correct batches, or measure novelty, lacks that key.
	batchesKey = "batches"
	noveltyKey = "novelty"

	statePrefix   = "state/"
	rulePrefix    = "rule/"
	noveltyPrefix = "novelty/"
)

func transformPrefix(view int) string { return fmt.Sprintf("transform/%d/", view) }

func correctionPrefix(view int) string { return fmt.Sprintf("batches/%d/", view) }

// Save writes the model in the safetensors format. The same model always gives
// the same bytes, and any device can use it.
func (m *Model) Save(w io.Writer) error {
	if m.method == nil {
		return errNotFitted
	}
	file := modelfile.File{
		Metadata: map[string]string{methodKey: m.Method(), presetKey: m.preset.Name, partitionKey: m.Partition()},
		Matrices: make(map[string]matrix.Dense),
	}
	err := encodeMetadata(file.Metadata, map[string]any{
		settingsKey: m.Settings(), seedKey: m.seed, viewsKey: m.views, kindsKey: m.kinds, numbersKey: m.numbers,
	})
	if err != nil {
		return err
	}
	for v, transform := range m.transforms {
		transform.Store(file.Matrices, transformPrefix(v))
	}
	addWithPrefix(file.Matrices, statePrefix, m.state)
	if m.rule != nil {
		addWithPrefix(file.Matrices, rulePrefix, m.rule.Matrices())
	}
	if err := m.storeForNewSamples(file); err != nil {
		return err
	}
	return modelfile.Model.Write(w, file)
}

// storeForNewSamples adds the corrections and the detector.
func (m *Model) storeForNewSamples(file modelfile.File) (err error) {
	for v, correction := range m.corrections {
		correction.Store(file.Matrices, correctionPrefix(v))
	}
	if m.corrections != nil {
		err = encodeMetadata(file.Metadata, map[string]any{batchesKey: m.batches})
	}
	if m.detector != nil && err == nil {
		file.Metadata[noveltyKey], err = m.detector.Store(file.Matrices, noveltyPrefix)
	}
	return err
}

func (m *Model) restoreForNewSamples(file modelfile.File) (err error) {
	if _, stored := file.Metadata[batchesKey]; stored {
		if err := decodeMetadata(file.Metadata, map[string]any{batchesKey: &m.batches}); err != nil {
			return err
		}
		m.corrections = make([]harmony.Correction, len(m.views))
	}
	for v := range m.corrections {
		if m.corrections[v], err = harmony.Restore(file.Matrices, correctionPrefix(v), m.transforms[v].Width(m.views[v].Columns), m.knownBatches()); err != nil {
			return fmt.Errorf("view %q: %w", m.views[v].Name, err)
		}
	}
	if text, stored := file.Metadata[noveltyKey]; stored {
		widths := make([]int, len(m.views))
		for v, transform := range m.transforms {
			scaling, _ := transform.Split()
			widths[v] = scaling.Width(m.views[v].Columns)
		}
		m.detector, err = novelty.Restore(text, file.Matrices, noveltyPrefix, widths, m.knownBatches())
	}
	return err
}

// Load reads a model that Save wrote. It refuses a damaged file, and one that
// needs a newer Facet.
func Load(r io.Reader) (*Model, error) {
	file, err := modelfile.Model.Read(r)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if m.recipe, err = loadRecipe(file.Metadata); err != nil {
		return nil, needsNewer(err)
	}
	if file.Version == 1 {
		if err := upgradeModel(&file); err != nil {
			return nil, modelfile.Model.Damaged(err)
		}
	}
	if m.partitioner = partition.Find(file.Metadata[partitionKey]); m.Partition() != file.Metadata[partitionKey] {
		return nil, needsNewer(fmt.Errorf("unknown partition %q", file.Metadata[partitionKey]))
	}
	switch err := m.restore(file); {
	case errors.Is(err, prepare.ErrUnknownStep):
		return nil, needsNewer(err)
	case err != nil:
		return nil, modelfile.Model.Damaged(err)
	}
	m.keepCopies()
	return m, nil
}

func needsNewer(cause error) error {
	return fault.Stored.Errorf("the model needs a newer Facet (%w)", cause)
}

func loadRecipe(metadata map[string]string) (recipe, error) {
	r, err := newRecipe(metadata[methodKey], metadata[presetKey], false)
	if err != nil {
		return recipe{}, err
	}
	return r, setting.Decode(r.settings, []byte(metadata[settingsKey]))
}

// restore fills in all but the recipe.
func (m *Model) restore(file modelfile.File) (err error) {
	if err := decodeMetadata(file.Metadata, map[string]any{seedKey: &m.seed, viewsKey: &m.views, kindsKey: &m.kinds, numbersKey: &m.numbers}); err != nil {
		return err
	}
	m.k = len(m.numbers)
	if m.k < 2 || !isPermutation(m.numbers) {
		return errors.New("its clusters are misnumbered")
	}
	if len(m.kinds) != len(m.views) || !describe(m.method).takes(len(m.views)) {
		return fmt.Errorf("it has %d views and %d transforms", len(m.views), len(m.kinds))
	}
	for v, view := range m.views {
		if len(view.Means) != view.Columns || view.Features != nil && len(view.Features) != view.Columns {
			return fmt.Errorf("the parts of view %q differ in width", view.Name)
		}
		transform, err := prepare.Restore(file.Matrices, transformPrefix(v), view.Columns)
		if err != nil {
			return fmt.Errorf("view %q: %w", view.Name, err)
		}
		m.transforms = append(m.transforms, transform)
	}
	if err := m.restoreForNewSamples(file); err != nil {
		return err
	}
	m.state = withoutPrefix(file.Matrices, statePrefix)
	if m.partitioner == nil && m.method.Info().Partition == nil {
		return nil
	}
	if m.rule, err = partition.Restore(withoutPrefix(file.Matrices, rulePrefix)); err != nil || m.rule.K() != m.k {
		return fmt.Errorf("it has no rule that places samples in its %d clusters", m.k)
	}
	return nil
}

func encodeMetadata(metadata map[string]string, values map[string]any) error {
	for key, value := range values {
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("the model's %s: %w", key, err)
		}
		metadata[key] = string(text)
	}
	return nil
}

func decodeMetadata(metadata map[string]string, targets map[string]any) error {
	for key, target := range targets {
		if err := json.Unmarshal([]byte(metadata[key]), target); err != nil {
			return fmt.Errorf("its %s: %w", key, err)
		}
	}
	return nil
}

func addWithPrefix(dst map[string]matrix.Dense, prefix string, matrices map[string]matrix.Dense) {
	for name, values := range matrices {
		dst[prefix+name] = values
	}
}

// withoutPrefix returns the matrices whose names have the prefix, under the rest of their names.
func withoutPrefix(matrices map[string]matrix.Dense, prefix string) map[string]matrix.Dense {
	found := map[string]matrix.Dense{}
	for name, values := range matrices {
		if name, ok := strings.CutPrefix(name, prefix); ok {
			found[name] = values
		}
	}
	return found
}

func isPermutation(numbers []int) bool {
	for i, number := range slices.Sorted(slices.Values(numbers)) {
		if number != i {
			return false
		}
	}
	return true
}
