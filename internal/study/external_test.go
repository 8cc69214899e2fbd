package study

import (
	"strings"
	"testing"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/internal/matrix"
)

func TestShuffledRowNumbersAreNotMatchedByPosition(t *testing.T) {
	data := &dataset.Data{Views: []dataset.View{{Values: matrix.New(4, 1)}}, Labels: []string{"a", "b", "a", "b"}}
	if record, err := scoreClusters(data, dataset.Labels{IDs: []string{"1", "2", "3", "4"}, Classes: data.Labels}); err != nil || record.Scores.ARI != 1 {
		t.Errorf("rows in order give %+v and %v", record, err)
	}
	_, err := scoreClusters(data, dataset.Labels{IDs: []string{"1", "3", "2", "4"}, Classes: []string{"a", "a", "b", "b"}})
	if err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("rows sorted by cluster give %v", err)
	}
}
