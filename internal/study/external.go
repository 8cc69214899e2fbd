package study

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/facetclust/facet/dataset"
	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/output"
	"github.com/facetclust/facet/internal/run"
	"github.com/facetclust/facet/metrics"
)

// externalRun is the run.json of a trial that scores another program's clusters.
type externalRun struct {
	K        int             `json:"k"`
	Samples  int             `json:"samples"`
	Scores   *metrics.Scores `json:"scores"`
	Warnings []string        `json:"warnings,omitempty"`
}

// scoreExternal reads the input as a fit would, and scores the trial's file of clusters against its known classes.
func (t *Trial) scoreExternal(ctx context.Context, request run.Request) error {
	data, err := request.ReadInput(ctx)
	if err != nil {
		return err
	}
	source := t.Fit.ExternalSource(t.Files)
	found, err := dataset.ReadLabels(ctx, source)
	if err != nil {
		return err
	}
	record, err := scoreClusters(data, found)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	return writeJSON(t.path(output.RunFile), record)
}

func scoreClusters(data *dataset.Data, found dataset.Labels) (externalRun, error) {
	record := externalRun{Samples: data.Samples()}
	if data.Classes() == 0 {
		return record, fault.Input.Errorf("its data set has no known classes to score it against: name them with labels, in the [[data]]")
	}
	if data.IDs == nil && shuffledRowNumbers(found.IDs) {
		return record, fault.Input.Errorf("its ids look like row numbers out of order, and the data has no ids to match them with: " +
			"sort the file by them, or remove them if its rows are in the data's order")
	}
	clusters, err := found.For(data.IDs, data.Samples())
	if err != nil {
		return record, err
	}
	var unassigned []int
	distinct := make(map[string]bool)
	for i, cluster := range clusters {
		if cluster != "" {
			distinct[cluster] = true
		} else if data.Labels[i] != "" {
			unassigned = append(unassigned, i)
		}
	}
	// Leaving out the hard samples would flatter the program.
	if unassigned != nil {
		return record, fault.Input.Errorf("%d of the %d samples have no cluster (the first is %q), and a score of the others could not be compared: "+
			"give every sample one, if need be one called unassigned", len(unassigned), len(clusters), output.IDs(data.IDs, len(clusters))[unassigned[0]])
	}
	switch extra := len(found.Classes) - len(clusters); {
	case extra > 0:
		record.Warnings = append(record.Warnings, fmt.Sprintf("the file has %d more samples than the data, which were left out", extra))
	case found.IDs == nil && data.IDs != nil:
		record.Warnings = append(record.Warnings, "the file has no ids, so its rows were taken to be in the order of the data's")
	}
	record.K = len(distinct)
	record.Scores, _, err = metrics.ScoreKnown(data.Labels, clusters)
	return record, err
}

// shuffledRowNumbers reports whether the ids count from 0 or 1, though not in order.
func shuffledRowNumbers(ids []string) bool {
	numbers := make([]int, len(ids))
	for i, id := range ids {
		number, err := strconv.Atoi(id)
		if err != nil || number < 0 || number > len(ids) {
			return false
		}
		numbers[i] = number
	}
	return !slices.IsSorted(numbers)
}
