package run

import (
	"fmt"
	"testing"

	"github.com/facetclust/facet"
	"github.com/facetclust/facet/internal/output"
)

func TestAFitInheritsTheTimeOfTrainingAlone(t *testing.T) {
	stage := func(name string, seconds float64) facet.Stage { return facet.Stage{Name: name, Seconds: seconds} }
	earlier := output.Run{Partition: "spectral", Stages: []facet.Stage{stage("balance", 2), stage("train", 100), stage("graph", 20), stage("stability", 40)}}
	record := output.Run{Seconds: 5, Stages: []facet.Stage{stage("balance", 1), stage("tree", 3)}}
	inheritTraining(&record, earlier)
	if got := fmt.Sprint(record.Seconds, record.Stages); got != "105 [{balance 0 1} {train 0 100} {tree 0 3}]" {
		t.Errorf("got %s", got)
	}
}
