package output

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/format"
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

// WriteLabels writes a prediction as CSV: id, cluster and confidence. ids may be nil.
func WriteLabels(w io.Writer, ids []string, p *facet.Prediction) error {
	table := csv.NewWriter(w)
	if err := table.Write([]string{"id", "cluster", "confidence"}); err != nil {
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
