package output

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// A fit's labels have a further column of stability, and a prediction's one of novelty.
const (
	labelsHeader     = "id,cluster,confidence"
	fitHeader        = labelsHeader + ",stability"
	predictionHeader = labelsHeader + ",novelty"
)

// IDs returns ids or, if there are none, the row numbers from 1.
func IDs(ids []string, samples int) []string {
	if ids != nil {
		return ids
	}
	ids = make([]string, samples)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return ids
}

// WriteLabels writes a fit's clusters as CSV. ids may be nil.
func WriteLabels(w io.Writer, ids []string, r *facet.Result) error {
	var stability []float32
	if r.Stability != nil {
		stability = r.Stability.Samples
	}
	return writeClusters(w, fitHeader, ids, &r.Prediction, stability)
}

// WritePrediction writes the clusters of new samples as CSV. ids may be nil.
func WritePrediction(w io.Writer, ids []string, p *facet.Prediction) error {
	return writeClusters(w, predictionHeader, ids, p, p.Novelty)
}

// writeClusters leaves the last column empty if last is nil.
func writeClusters(w io.Writer, header string, ids []string, p *facet.Prediction, last []float32) error {
	share := func(shares []float32, i int) string {
		if shares == nil {
			return ""
		}
		return strconv.FormatFloat(float64(shares[i]), 'f', 4, 32)
	}
	table := csv.NewWriter(w)
	if err := table.Write(strings.Split(header, ",")); err != nil {
		return err
	}
	for i, id := range IDs(ids, len(p.Clusters)) {
		if err := table.Write([]string{format.EscapeFormula(id), strconv.Itoa(p.Clusters[i]), share(p.Confidence, i), share(last, i)}); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

// CheckPrediction is Check for a file of predicted labels. Without force, it may
// replace only an empty file or an earlier prediction.
func CheckPrediction(force bool, path string) error {
	if err := Check(true, path); err != nil || force {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0:
		return nil
	case isLabelsOfFit(path):
		return fault.File.Errorf("%s holds the labels of a fit: choose another %v, or use %v to replace them", path, optionOutput, optionForce)
	case !isPrediction(path):
		return fault.File.Errorf("%s exists, and is not an earlier output of predict: choose another %v, or use %v to replace it", path, optionOutput, optionForce)
	}
	return nil
}

// isLabelsOfFit goes by the files around path, since the labels of a fit of the first release look like a prediction.
func isLabelsOfFit(path string) bool {
	stat := func(name string) fs.FileInfo {
		info, _ := os.Stat(filepath.Join(filepath.Dir(path), name)) // It is nil if there is no such file.
		return info
	}
	return os.SameFile(stat(filepath.Base(path)), stat(LabelsFile)) && (stat(RunFile) != nil || stat(ModelFile) != nil)
}

// isPrediction goes by the header, which had no novelty in the first release.
func isPrediction(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(predictionHeader)+1)))
	return err == nil && (string(start) == predictionHeader+"\n" || strings.HasPrefix(string(start), labelsHeader+"\n"))
}
