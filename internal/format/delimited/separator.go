package delimited

import (
	"bytes"
	"regexp"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/grid"
)

// separators is in order of preference: a tab is never there by accident, and a space often.
const separators = "\t;,| "

// findSeparator returns the separator that cuts most lines of the sample into
// the cleanest cells. A single column is read as comma-separated.
func findSeparator(sample [][]byte) byte {
	// The later lines are past any title.
	sample = sample[len(sample)/3:]
	if cutByTabs(sample) {
		return '\t'
	}
	best, bestScore := byte(','), 0.0
	for _, separator := range []byte(separators) {
		if score := score(sample, separator); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// cutByTabs reports whether tabs cut every line alike into several cells. Those may
// then hold any other separator, as the lists of exons from featureCounts do.
func cutByTabs(sample [][]byte) bool {
	for _, line := range sample {
		tabs := bytes.Count(line, []byte("\t"))
		if tabs < 2 || tabs != bytes.Count(sample[0], []byte("\t")) || paddedSeparator.Match(line) || bytes.ContainsRune(line, ' ') {
			return false
		}
	}
	return len(sample) > 0
}

var paddedSeparator = regexp.MustCompile(`[;,|]\t|\t[;,|]`)

// score returns the share of clean cells, or 0 if the separator does not make a table.
func score(sample [][]byte, separator byte) float64 {
	// So many cells of a line are evidence enough.
	const enough = 200
	splitter := fieldSplitter{separator: separator}
	cut, cells, clean := 0, 0, 1
	firstWords := map[string]bool{}
	for _, line := range sample {
		fields, _ := splitter.split(line)
		if len(fields) < 2 {
			continue
		}
		cut++
		if first := fields[0]; separator == ' ' && !grid.IsNumber(first) && !format.IsMissing(string(first)) {
			// Ids do not repeat: these are labels such as "Luminal A".
			if firstWords[string(first)] && len(fields) <= maxLabelWords {
				return 0
			}
			firstWords[string(first)] = true
		}
		for _, cell := range fields[:min(len(fields), enough)] {
			cells++
			if grid.IsNumber(cell) || !bytes.ContainsAny(cell, "\t;,|") && !spacedDigits.Match(cell) {
				clean++
			}
		}
	}
	if 2*cut <= len(sample) || separator == ' ' && 10*cut < 9*len(sample) {
		return 0
	}
	return float64(clean) / float64(cells+1)
}

const maxLabelWords = 4

var spacedDigits = regexp.MustCompile(`^[0-9]+ +-?[0-9]+$`)

// locale says what a separator implies: semicolons are used where the decimal mark is a comma.
func locale(separator byte) grid.Locale {
	switch separator {
	case ';':
		return grid.AnyMark
	case ',':
		return grid.AssumePoint
	}
	return grid.LikelyPoint
}
