package facet_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"slices"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/modelfile"
	"github.com/facetclust/facet/internal/synthetic"
)

// A small mcmvc-m model in format 1, and what it predicted when it was written.
// Users keep such files, so never write these again: add a pair for a new format.
var (
	//go:embed testdata/format1.safetensors
	format1Model []byte
	//go:embed testdata/format1.json
	format1Prediction []byte
)

func TestAnOldModelStillPredictsTheSame(t *testing.T) {
	var want facet.Prediction
	if err := json.Unmarshal(format1Prediction, &want); err != nil {
		t.Fatal(err)
	}
	data := synthetic.Data(12, 3)
	data.Views[0].Present = slices.Repeat([]bool{true, true, false}, 4)
	data.Views[1].Present = slices.Repeat([]bool{true, false, true}, 4)
	got, err := load(t, format1Model).Predict(t.Context(), data, facet.Hardware{})
	if err != nil {
		t.Fatal(err)
	}
	gap := max(largestDifference(got.Confidence, want.Confidence),
		largestDifference(slices.Concat(got.Embedding...), slices.Concat(want.Embedding...)))
	if !slices.Equal(got.Clusters, want.Clusters) || gap > 1e-4 {
		t.Errorf("got clusters %v, want %v, and the numbers differ by %g", got.Clusters, want.Clusters, gap)
	}
}

// The checksum catches accidents. These files have a valid one.
func TestLoadRefusesInconsistentModels(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"method", "from-the-future", "needs a newer Facet"},
		{"settings", `{"novelty": 1}`, "needs a newer Facet"},
		{"cluster_numbers", "[0,0,1,2]", "misnumbered"},
		{"scalings", `["none"]`, "2 views and 1 scalings"},
		{"scalings", `["none","robust"]`, "unknown scaling"},
		{"views", `[{"name":"a","columns":1},{"name":"b","columns":1}]`, "differ in width"},
		{"seed", "", "damaged"},
	} {
		file, err := modelfile.Model.Read(bytes.NewReader(format1Model))
		if err != nil {
			t.Fatal(err)
		}
		file.Metadata[c.key] = c.value
		var changed bytes.Buffer
		if err := modelfile.Model.Write(&changed, file); err != nil {
			t.Fatal(err)
		}
		_, err = facet.Load(&changed)
		expectError(t, err, c.want)
	}
}
