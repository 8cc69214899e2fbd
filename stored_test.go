package facet_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/synthetic"
)

// testdata has a folder for each format version, with a small model of each family and a
// checkpoint. Users keep such files, so never write them again: freeze a new folder.
var freeze = flag.String("freeze", "", "write models and a checkpoint of today's format into this new `folder`")

// record lies beside a stored file, and holds what the file gave when it was written.
type record struct {
	// Views holds the input, by view and sample. An absent sample has no values.
	Views   [][][]float32
	Batches []string `json:",omitempty"`
	Want    facet.Prediction
	// The rest describes a checkpoint's fit.
	Method   string            `json:",omitempty"`
	Revision string            `json:",omitempty"`
	K, MaxK  int               `json:",omitempty"`
	Settings map[string]string `json:",omitempty"`
	Seed     uint64            `json:",omitempty"`
}

func TestStoredFilesGiveTheirRecordedPredictions(t *testing.T) {
	if *freeze != "" {
		freezeFormats(t)
	}
	paths, err := filepath.Glob("testdata/format*/*.safetensors")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no stored files: %v", err)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			var r record
			if err := json.Unmarshal(readFile(t, strings.TrimSuffix(path, "safetensors")+"json"), &r); err != nil {
				t.Fatal(err)
			}
			var got *facet.Prediction
			if file := readFile(t, path); r.Method == "" {
				got = predict(t, load(t, file), r.data(t))
				if strings.Contains(path, "format1") && got.Novelty != nil {
					t.Error("a model of format 1 gives a novelty")
				}
				if again := predict(t, load(t, save(t, load(t, file))), r.data(t)); !reflect.DeepEqual(again, got) {
					t.Error("saved in the latest format, the model predicts otherwise")
				}
			} else {
				config := facet.Config{Method: r.Method, K: r.K, MaxK: r.MaxK, Settings: r.Settings, Seed: r.Seed, Hardware: hardware}
				// If the method has changed since, the checkpoint must lead to what it gives today.
				// One that only borrowed its k from a method that has changed keeps that k.
				if now := config.Revision(); now != r.Revision && !strings.HasPrefix(now, facet.DefaultMethod) {
					r.Want = fit(t, r.data(t), config).Prediction
				}
				got = &fit(t, r.data(t), resuming(t, config, file)).Prediction
			}
			// Novelty is a rank among a dozen samples, which rounding can move by one.
			if r.Method == "" && r.Want.Novelty != nil && (got.Novelty == nil || largestDifference(got.Novelty, r.Want.Novelty) > 0.1) {
				t.Errorf("got the novelty %v, want %v", got.Novelty, r.Want.Novelty)
			}
			gap := max(largestDifference(got.Confidence, r.Want.Confidence),
				largestDifference(slices.Concat(got.Embedding...), slices.Concat(r.Want.Embedding...)))
			if !slices.Equal(got.Clusters, r.Want.Clusters) || gap > 1e-4 {
				t.Errorf("got clusters %v, want %v, and the numbers differ by %g", got.Clusters, r.Want.Clusters, gap)
			}
		})
	}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func (r record) data(t testing.TB) *dataset.Data {
	t.Helper()
	data := &dataset.Data{Batches: r.Batches}
	for _, rows := range r.Views {
		width := len(slices.MaxFunc(rows, func(a, b []float32) int { return len(a) - len(b) }))
		values, present := make([]float32, len(rows)*width), make([]bool, len(rows))
		for i, row := range rows {
			present[i] = copy(values[i*width:], row) > 0
		}
		dense, err := dataset.NewDense(len(rows), width, values)
		if err != nil {
			t.Fatal(err)
		}
		data.Views = append(data.Views, dataset.View{Values: dense, Present: present})
	}
	return data
}

func freezeFormats(t *testing.T) {
	if err := os.Mkdir(*freeze, 0o777); err != nil {
		t.Fatal(err)
	}
	freezeDefault(t)
	for _, name := range slices.Concat(storedFamilies, []string{"snf", "coreg", "cca", "dccae", "comvc"}) {
		training, later := synthetic.Data(48, 1), synthetic.Data(12, 3)
		if m, _ := facet.FindMethod(name); m.MissingViews {
			training, later = hide(t, training), hide(t, later)
		}
		config := tiny(t, name)
		model := fit(t, training, config).Model
		store(t, name, save(t, model), later, record{Want: *predict(t, model, later)})
		if name == "mcmvc++" {
			files := everyCheckpoint(t, training, config)
			store(t, "checkpoint", files[len(files)-2], training, record{
				Want: fit(t, training, config).Prediction, Method: name, Revision: config.Revision(),
				K: config.K, Settings: config.Settings, Seed: config.Seed,
			})
		}
	}
}

// freezeDefault stores the parts of the default method that plain measurements do not reach.
func freezeDefault(t *testing.T) {
	p := newPlanter(20, 20, 20)
	codes := p.table(3, func(i, j int) float64 { return float64((p.classes[i] + j*p.IntN(2)) % 3) })
	kinds := plantedData(t, overwrite(p.counted(60, 30, 0.2, 0.3), 5, 4, math.NaN()), overwrite(p.measured(12, 12, 2), 5, 4, math.NaN()), codes, p.measured(4, 4, 2))
	kinds.Views[0].Kind, kinds.Views[2].Kind, kinds.Views[3].Kind = dataset.Counts, dataset.Categorical, dataset.Embedding
	batches, _ := batched()
	for name, data := range map[string]*dataset.Data{"auto-kinds": kinds, "auto-batches": batches} {
		later := pick(data, firstRows(20)[8:])
		if data.Batches != nil {
			later.Batches = data.Batches[8:20]
		}
		model := fit(t, data, tiny(t, "auto")).Model
		store(t, name, save(t, model), later, record{Batches: later.Batches, Want: *predict(t, model, later)})
	}
}

func store(t *testing.T, name string, file []byte, data *dataset.Data, r record) {
	t.Helper()
	for _, view := range data.Views {
		rows := make([][]float32, data.Samples())
		for i := range rows {
			if view.Has(i) {
				rows[i] = make([]float32, view.Columns())
				view.Values.CopyRow(rows[i], i)
			}
		}
		r.Views = append(r.Views, rows)
	}
	var text bytes.Buffer
	if err := json.NewEncoder(&text).Encode(r); err != nil {
		t.Fatal(err)
	}
	for extension, content := range map[string][]byte{".safetensors": file, ".json": text.Bytes()} {
		if err := os.WriteFile(filepath.Join(*freeze, name+extension), content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
