package load

// Axis says which way samples run in a file.
type Axis string

// The axes. The zero Axis is not yet known.
const (
	Rows    Axis = "rows"
	Columns Axis = "columns"
)

// Options are those of package dataset, which describes them.
type Options struct {
	Views, Drop            []string
	Labels, IDColumn, Mask string
	SamplesIn              Axis
	Header, Decimal        string
	Stack                  [][]string
	StackLabels            []string
	// Expect holds what a model knows of the views. It is evidence like any other, and empty in a fit.
	Expect []Schema
}

// Schema is the outline of a view.
type Schema struct {
	Name     string
	Columns  int
	Features []string
}

// none, as an option's value, turns off what Load would otherwise look for.
const none = "none"
