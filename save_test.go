package facet_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/matrix"
	"github.com/facetclust/facet/internal/modelfile"
	"github.com/facetclust/facet/internal/synthetic"
)

var storedFamilies = []string{"auto", "kmeans", "spectral", "mcmvc-m", "mcmvc++", "gcfagg", "dsimvc++"}

// tampered returns a stored model after a change, with a valid checksum.
func tampered(t testing.TB, family string, change func(modelfile.File)) *bytes.Buffer {
	t.Helper()
	return rewritten(t, readFile(t, "testdata/format1/"+family+".safetensors"), change)
}

func rewritten(t testing.TB, model []byte, change func(modelfile.File)) *bytes.Buffer {
	t.Helper()
	file, err := modelfile.Model.Read(bytes.NewReader(model))
	if err != nil {
		t.Fatal(err)
	}
	change(file)
	var changed bytes.Buffer
	if err := modelfile.Model.Write(&changed, file); err != nil {
		t.Fatal(err)
	}
	return &changed
}

// The checksum catches accidents. These files have a valid one.
func TestLoadRefusesInconsistentModels(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"method", "from-the-future", "needs a newer Facet"},
		{"settings", `{"novelty": 1}`, "needs a newer Facet"},
		{"cluster_numbers", "[0,0,1,2]", "misnumbered"},
		{"scalings", `["none"]`, "2 views and 1 transforms"},
		{"scalings", `["none","robust"]`, "unknown scaling"},
		{"views", `[{"name":"a","columns":1},{"name":"b","columns":1}]`, "differ in width"},
		{"seed", "", "damaged"},
	} {
		_, err := facet.Load(tampered(t, "mcmvc-m", func(file modelfile.File) { file.Metadata[c.key] = c.value }))
		expectError(t, err, c.want)
	}
}

// expectErrorOrClusters loads and uses a model that may be nonsense.
func expectErrorOrClusters(t *testing.T, family string, file *bytes.Buffer) {
	t.Helper()
	var r record
	if err := json.Unmarshal(readFile(t, "testdata/format1/"+family+".json"), &r); err != nil {
		t.Fatal(err)
	}
	var placed *facet.Prediction
	model, err := facet.Load(file)
	if err == nil {
		placed, err = model.Predict(t.Context(), r.data(t), hardware)
	}
	if err != nil {
		expectError(t, err)
	} else if slices.Min(placed.Clusters) < 0 || slices.Max(placed.Clusters) >= model.K() {
		t.Errorf("a model of %d clusters gave %v", model.K(), placed.Clusters)
	}
}

func TestAModelWithAnyMatrixMisshapenDoesNotPanic(t *testing.T) {
	misshape := func(family string, model []byte) {
		var matrices map[string]matrix.Dense
		rewritten(t, model, func(file modelfile.File) { matrices = file.Matrices })
		for name, m := range matrices {
			for _, shape := range [][2]int{{0, 0}, {0, m.Cols}, {m.Rows, 0}, {m.Rows + 1, m.Cols}, {m.Rows, m.Cols + 1}} {
				expectErrorOrClusters(t, family, rewritten(t, model, func(file modelfile.File) { file.Matrices[name] = matrix.New(shape[0], shape[1]) }))
			}
		}
	}
	for _, family := range storedFamilies {
		misshape(family, readFile(t, "testdata/format1/"+family+".safetensors"))
	}
	for _, name := range facet.Partitions() {
		config := facet.Config{Method: "kmeans", K: 3, Partition: name, Hardware: hardware}
		misshape("kmeans", save(t, fit(t, synthetic.Data(24, 1), config).Model))
	}
}

func TestAModelWithALaterStepOrPartitionAsksForANewerFacet(t *testing.T) {
	model := save(t, load(t, readFile(t, "testdata/format1/kmeans.safetensors")))
	for _, change := range []func(modelfile.File){
		func(file modelfile.File) { file.Metadata["partition"] = "later" },
		func(file modelfile.File) { file.Matrices["transform/0/4.later"] = matrix.Dense{} },
	} {
		_, err := facet.Load(rewritten(t, model, change))
		expectError(t, err, "needs a newer Facet", "later")
	}
}

// FuzzLoad tries files as they come, which the checksum nearly always stops.
func FuzzLoad(f *testing.F) {
	f.Add(readFile(f, "testdata/format1/kmeans.safetensors"))
	f.Fuzz(func(t *testing.T, file []byte) { expectErrorOrClusters(t, "kmeans", bytes.NewBuffer(file)) })
}

// FuzzLoadPastTheChecksum replaces one piece of metadata, or one value of a matrix.
func FuzzLoadPastTheChecksum(f *testing.F) {
	for family, name := range storedFamilies {
		tampered(f, name, func(file modelfile.File) {
			for part, key := range slices.Sorted(maps.Keys(file.Metadata)) {
				f.Add(uint8(family), uint8(part), file.Metadata[key], uint16(0), float32(0))
			}
			f.Add(uint8(family), uint8(len(file.Metadata)), "", uint16(1), float32(1e38))
		})
	}
	f.Fuzz(func(t *testing.T, family, part uint8, text string, at uint16, value float32) {
		name := storedFamilies[int(family)%len(storedFamilies)]
		expectErrorOrClusters(t, name, tampered(t, name, func(file modelfile.File) {
			keys, names := slices.Sorted(maps.Keys(file.Metadata)), slices.Sorted(maps.Keys(file.Matrices))
			if int(part) < len(keys) {
				file.Metadata[keys[part]] = text
			} else if values := file.Matrices[names[int(part)%len(names)]].Data; len(values) > 0 {
				values[int(at)%len(values)] = value
			}
		}))
	})
}
