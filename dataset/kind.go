package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/prepare"
)

// Kind says what a view's values are, and so how they are prepared. The zero Kind leaves it to be guessed.
type Kind string

// The kinds of view.
const (
	// Measurements are numbers on any scale, each column with its own unit.
	Measurements Kind = "measurements"
	// Counts are tallies or abundances, such as reads or words, whose total differs from sample to sample.
	Counts Kind = "counts"
	// Binary values are 0 or 1, such as whether a gene is mutated.
	Binary Kind = "binary"
	// Categorical values are codes or words, which have no order.
	Categorical Kind = "categorical"
	// Mixed columns are each of their own kind, as in a clinical sheet.
	Mixed Kind = "mixed"
	// Embedding is coordinates whose distances are meant as they are, such as principal components.
	Embedding Kind = "embedding"
)

// Kinds lists the kinds of view.
func Kinds() (kinds []Kind) {
	for _, kind := range prepare.Kinds() {
		kinds = append(kinds, Kind(kind))
	}
	return kinds
}

// checked returns the kind in lower case, or an error that names the option if there is no such kind.
func (k Kind) checked(option fault.Option) (string, error) {
	name := strings.ToLower(strings.TrimSpace(string(k)))
	if name != "" && !slices.Contains(Kinds(), Kind(name)) {
		return "", fault.Usage.Errorf("%v: %q is not a kind; give one of %s", option, k, strings.ReplaceAll(strings.Trim(fmt.Sprint(Kinds()), "[]"), " ", ", "))
	}
	return name, nil
}
