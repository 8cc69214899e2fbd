package synthetic

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/facetclust/facet/dataset"
)

// WriteView writes one view of generated data as a CSV table.
func WriteView(w io.Writer, ids []string, view dataset.View) error {
	records := [][]string{append([]string{"id"}, view.Features...)}
	row := make([]float32, view.Columns())
	for i, id := range ids {
		view.Values.CopyRow(row, i)
		record := []string{id}
		for _, x := range row {
			record = append(record, strconv.FormatFloat(float64(x), 'f', 4, 32))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// WriteClasses writes the classes of generated data as a CSV table.
func WriteClasses(w io.Writer, data *dataset.Data) error {
	records := [][]string{{"id", "class"}}
	for i, id := range data.IDs {
		records = append(records, []string{id, data.Labels[i]})
	}
	return csv.NewWriter(w).WriteAll(records)
}
