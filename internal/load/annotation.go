package load

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// annotation is a variable, column or row with one value a sample, which may be the labels.
type annotation struct {
	Labels
	name, path string
	// aliases holds further names by which the options ask for it, such as its position.
	aliases []string
	rank    rank
	isText  bool
	// besideFeatures says that it lies among other facts about a view's samples. Batches
	// and donors look like classes too, so there only its name can make it the labels.
	besideFeatures bool
	// owner is the table that this is a column or row of, if that table is a
	// view. The annotation describes samples only if they run along its axis.
	owner *block
	axis  Axis
	// keys holds further columns of its file whose values all differ. One that has the samples' ids replaces IDs.
	keys [][]string
	// problem is an error that matters only if the annotation is used.
	problem error
}

// rank says how likely an annotation is to be the labels.
type rank int

const (
	unlikely  rank = iota
	plausible      // its values look like classes
	named          // its name says so
	requested      // --labels says so
)

func (a *annotation) String() string {
	if a.name == "" {
		return a.path
	}
	return a.path + ":" + a.name
}

// describesSamples reports whether the annotation runs along the samples of its table.
func (a *annotation) describesSamples() bool {
	return a.owner == nil || a.axis == a.owner.axis || a.owner.axis == "" && a.axis == Rows
}

// ranked sets the rank from the values, and from the name or that of the enclosing cell array.
func (a *annotation) ranked(cell string) *annotation {
	switch discrete := a.isText || every(a.Classes, isWhole); {
	case discrete && (means(a.name, labelName) || means(cell, labelName)):
		a.rank = named
	case discrete && looksLikeClasses(a.Classes):
		a.rank = plausible
	}
	return a
}

func isWhole(class string) bool { return !strings.ContainsAny(class, ".I") }

// looksLikeClasses reports whether there are several values, and they repeat.
func looksLikeClasses(values []string) bool {
	classes := countDifferent(values)
	if slices.Contains(values, "") {
		classes--
	}
	return classes >= 2 && 2*classes <= len(values)
}

// asLabels reads a variable as labels: text, a vector, or a one-hot matrix.
func (b *block) asLabels(v format.Variable, r rank) *annotation {
	a := &annotation{name: b.variable, path: b.path, rank: r, isText: v.Numbers == nil}
	switch {
	case a.isText || v.Text != nil:
		a.Classes = collect(v.Text, strings.TrimSpace)
	case b.isVector():
		rows, cols := v.Numbers.Dims()
		row := make([]float32, cols)
		for i := range rows {
			v.Numbers.CopyRow(row, i)
			for _, x := range row {
				a.Classes = append(a.Classes, className(x))
			}
		}
	default:
		if a.Classes = oneHotClasses(v.Numbers); a.Classes == nil {
			a.problem = fault.Input.Errorf("%s: %v is not one class a sample: give %v a vector, or a one-hot matrix", b.path, b, labelsOption)
		}
	}
	return a
}

// className writes a numeric class, and "" for NaN.
func className(x float32) string {
	if math.IsNaN(float64(x)) {
		return ""
	}
	return strconv.FormatFloat(float64(x), 'f', -1, 32)
}

// textClasses cleans the cells of a table. pandas writes the class 1 as 1.0
// where the column has a gap. Literal cells are never marks of a missing value.
func textClasses(cells []string, literal bool) []string {
	return collect(cells, func(cell string) string {
		if !literal && format.IsMissing(cell) {
			return ""
		}
		if whole, ok := strings.CutSuffix(cell, ".0"); ok && isInteger(whole) {
			return whole
		}
		return canonical(cell)
	})
}

func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// oneHotClasses returns the column, from 1, of each row's only 1, or nil if m is not one-hot.
func oneHotClasses(m matrix.Source) []string {
	var classes []string
	for _, row := range arrange.Rows(m, nil) {
		hot := slices.Index(row.Values, 1)
		if hot < 0 || len(filter(row.Values, func(x float32) bool { return x != 0 })) != 1 {
			return nil
		}
		classes = append(classes, strconv.Itoa(row.Column(hot)+1))
	}
	return classes
}

func countClasses(labels []string) int {
	classes := setOf(labels)
	delete(classes, "")
	return len(classes)
}
