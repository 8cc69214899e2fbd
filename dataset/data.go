// Package dataset reads files into views whose rows are the same samples.
package dataset

// Matrix is a read-only matrix with one row a sample. It must be safe for concurrent use.
type Matrix interface {
	Dims() (rows, cols int)
	// CopyRow overwrites dst, which has one element a column, with row i.
	CopyRow(dst []float32, i int)
}

// View is one description of the samples.
type View struct {
	Name string
	// Features names the columns. It is nil if they have no names.
	Features []string
	// Values has a row for every sample. The rows of absent samples are ignored.
	Values Matrix
	// Present says which samples have this view. Nil means all.
	Present []bool
}

// Data is a set of samples, described by views whose rows are aligned.
type Data struct {
	// IDs names the samples. It is nil if they have no names.
	IDs   []string
	Views []View
	// Labels holds the known classes, for scoring only. It is nil if there are
	// none, and "" for a sample whose class is unknown.
	Labels []string
}
