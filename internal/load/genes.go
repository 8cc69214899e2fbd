package load

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
)

// accession is a name that a database or an array gives to a gene, a transcript or a probe, and nobody to a sample.
var accession = regexp.MustCompile(`^(ENS[A-Z]*[GTP]\d{6}|FB(gn|tr)\d{7}|WBGene\d{8}|AT[1-5CM]G\d{5}|[NX][MRP]_\d{6}|cg\d{8}|ILMN_\d{6}|\d+(_[a-z])?_at$|[a-z]{3}-(mi[Rr]|let)-|(?i:gene)[\pP ]?\d+$)`)

// areAccessions reports whether most names are. Spike-ins and a counter's own rows are among them.
func areAccessions(names []string) bool {
	const looks = 100
	step, found, seen := 1+len(names)/looks, 0, 0
	for i := 0; i < len(names); i += step {
		if seen++; accession.MatchString(names[i]) {
			found++
		}
	}
	return 2*found > seen
}

// namesFeatures reports whether the heading above the names of the rows, or else the names themselves, say that the rows are features.
func namesFeatures(corner string, names []string) bool {
	heading := format.HeadingOf(corner)
	return heading == format.FeatureIDs || heading != format.SampleIDs && areAccessions(names)
}

// doubtRows asks about a table that looks like one with a row a gene, and whose samples would be its rows for want of evidence.
func (l *loader) doubtRows(b *block) error {
	var why string
	switch {
	case b.rowNames == nil || b.columnNames == nil || b.numbered || l.IDColumn != "" && l.IDColumn == b.corner:
		return nil
	case namesFeatures(b.corner, b.rowNames):
		why = "are named as features are"
	case b.looksLikeGenes():
		why = fmt.Sprintf("could be genes, beside only %d columns", b.length(Columns))
	default:
		return nil
	}
	return fault.Input.Errorf("%s: its %d rows (%s) %s: say which are the samples, with %v or %v",
		b.origin, b.length(Rows), examples(b.rowNames), why, samplesInOption.Is("rows"), samplesInOption.Is("columns"))
}

// symbol is the shape of most genes' symbols, such as TP53, Cd8a and HLA-DRB1, and of few names of towns or people.
var symbol = regexp.MustCompile(`^[A-Za-z][A-Za-z-]{0,7}\d[\w.-]{0,6}$`)

// barcode finds that of a cell within its name, whatever a program has put around it.
var barcode = regexp.MustCompile(`(^|[^A-Z])[ACGT]{12,24}($|[^A-Z])`)

// looksLikeGenes reports whether a table is far taller than wide, has row names that no heading explains and
// no pattern fits, and either holds counts or names its rows by symbols.
func (b *block) looksLikeGenes() bool {
	const fewGenes, taller, highestRating = 200, 10, 10
	rows, cols := b.values.Dims()
	heading := format.HeadingOf(b.corner)
	unexplained := isGeneric(b.corner) || heading == format.RowIDs || heading == format.RowNumbers
	if !unexplained || rows < max(fewGenes, taller*cols) || cols < 2 || followPattern(b.rowNames) {
		return false
	}
	if 2*len(filter(b.rowNames, barcode.MatchString)) > rows {
		return false
	}
	if 2*len(filter(b.rowNames, symbol.MatchString)) > rows {
		return true
	}
	var highest float32
	for _, row := range arrange.Rows(b.values, nil) {
		for _, x := range row.Values {
			if x < 0 || float64(x) > math.Floor(float64(x)) {
				return false
			} else if x > highest {
				highest = x
			}
		}
	}
	return highest > highestRating
}

// followPattern reports whether names are numbered, or mostly of one length, as the ids of samples are and the symbols of genes are not.
func followPattern(names []string) bool {
	const looks, series = 2000, 20
	names = names[:min(len(names), looks)]
	return series*countDifferent(collect(names, letters)) <= len(names) ||
		slices.ContainsFunc(groupBy(names, func(name string) int { return len(name) }), func(group []string) bool { return 2*len(group) >= len(names) })
}
