package facet

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetclust/facet/dataset"
)

// identity is all that decides the result of a fit.
type identity struct {
	// Data is a SHA-256 of the views' values. Ids, names and labels do not affect training.
	Data string `json:"data"`
	// Choices holds the method, its settings and the rest, each spelled as a flag's value.
	Choices map[string]string `json:"choices"`
}

func identify(data *dataset.Data, config Config, model *Model) identity {
	k := fmt.Sprint(config.K)
	if config.K == 0 {
		least, most := config.rangeOfK(data.Samples())
		k = fmt.Sprintf("%d:%d", least, most)
	}
	precision, _ := config.Hardware.Arithmetic()
	choices := map[string]string{
		"--method": model.Method(), "-k": k, "--seed": fmt.Sprint(config.Seed),
		"--scale": strings.Join(model.Scalings(), ","), "--precision": precision,
	}
	for key, value := range model.Settings() {
		choices["--set "+key] = Setting{Value: value}.Text()
	}
	return identity{hashViews(data), choices}
}

func hashViews(data *dataset.Data) string {
	hash := sha256.New()
	for _, view := range data.Views {
		row := make([]float32, view.Columns())
		bytes := fmt.Appendf(nil, "%d×%d", data.Samples(), len(row))
		hash.Write(bytes)
		for i := range data.Samples() {
			if view.Has(i) {
				view.Values.CopyRow(row, i)
				// Append fails only for types without a fixed size.
				bytes, _ = binary.Append(binary.LittleEndian.AppendUint64(bytes[:0], uint64(i)), binary.LittleEndian, row)
				hash.Write(bytes)
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// admit names the first way in which a checkpoint's fit differs from this one. A
// setting that is newer than the checkpoint is no difference.
func (id identity) admit(saved identity) error {
	const way = "repeat the first command, or start again with --force and without --resume"
	// Sorted, the method comes before the settings that depend on it.
	for _, flag := range slices.Sorted(maps.Keys(saved.Choices)) {
		if was, is := saved.Choices[flag], id.Choices[flag]; was != is {
			return fmt.Errorf("the checkpoint's %s is %s, and this fit's is %s: %s", flag, was, is, way)
		}
	}
	if saved.Data != id.Data {
		return fmt.Errorf("the checkpoint is of other data, or of other views of it: %s", way)
	}
	return nil
}
