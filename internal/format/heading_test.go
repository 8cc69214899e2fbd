package format_test

import (
	"testing"

	"github.com/facetclust/facet/internal/format"
)

func TestHeadings(t *testing.T) {
	for want, names := range map[format.Heading][]string{
		format.SampleIDs:  {"sample", "Patient ID", "#SampleID", "cell_barcode"},
		format.FeatureIDs: {"gene_id", "Hugo_Symbol", "Entrez_Gene_Id", "ID_REF", "#OTU ID"},
		format.RowIDs:     {"ID", "_id", "Row.names", "name"},
		format.RowNumbers: {"index", "Unnamed: 0", "Unnamed: 0.1", "...1"},
		format.OtherIDs:   {"mouse_id", "recordId", "eid"},
		format.Unknown:    {"", "lipid", "fatty acid", "BID", "ID2", "sample1", "gene 7", "cell size"},
	} {
		for _, name := range names {
			if got := format.HeadingOf(name); got != want {
				t.Errorf("%q is heading %d, want %d", name, got, want)
			}
		}
	}
}
