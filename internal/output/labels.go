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

const labelsHeader = "id,cluster,confidence"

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

// WriteLabels writes a prediction as CSV: id, cluster and confidence. ids may be nil.
func WriteLabels(w io.Writer, ids []string, p *facet.Prediction) error {
	table := csv.NewWriter(w)
	if err := table.Write(strings.Split(labelsHeader, ",")); err != nil {
		return err
	}
	for i, id := range IDs(ids, len(p.Clusters)) {
		confidence := strconv.FormatFloat(float64(p.Confidence[i]), 'f', 4, 32)
		if err := table.Write([]string{format.EscapeFormula(id), strconv.Itoa(p.Clusters[i]), confidence}); err != nil {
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
	case !hasLabelsHeader(path):
		return fault.File.Errorf("%s exists, and is not an earlier output of predict: choose another %v, or use %v to replace it", path, optionOutput, optionForce)
	}
	return nil
}

// isLabelsOfFit goes by the files around path, since a fit's labels look like a prediction.
func isLabelsOfFit(path string) bool {
	stat := func(name string) fs.FileInfo {
		info, _ := os.Stat(filepath.Join(filepath.Dir(path), name)) // It is nil if there is no such file.
		return info
	}
	return os.SameFile(stat(filepath.Base(path)), stat(LabelsFile)) && (stat(RunFile) != nil || stat(ModelFile) != nil)
}

func hasLabelsHeader(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(labelsHeader)+1)))
	return err == nil && string(start) == labelsHeader+"\n"
}
