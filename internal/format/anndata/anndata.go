// Package anndata reads AnnData (.h5ad) and MuData (.h5mu) files.
package anndata

import (
	"errors"
	"io"

	"github.com/facetclust/facet/internal/matrix"
)

// File is the content of an AnnData or a MuData file.
type File struct {
	// Modalities has one element for AnnData. For MuData they are in the order saved.
	Modalities []Modality
	// Obs annotates the samples of all modalities. It is empty for AnnData.
	Obs Frame
}

// Modality is one matrix of samples by features, with its annotations.
type Modality struct {
	// Name is the modality's name in a MuData file, and "" for AnnData.
	Name string
	// X is a matrix.Dense or a matrix.Sparse, or nil if it was saved without one.
	X matrix.Source
	// Obs names and annotates the rows of X.
	Obs Frame
	// Features names the columns of X.
	Features []string
}

// Frame is a table of annotations with one row a sample.
type Frame struct {
	IDs     []string
	Columns []Column
}

// Column is one annotation. A column that cannot be read does not spoil the file.
type Column struct {
	Name string
	// Values holds each sample's value as text, and "" where it is missing.
	Values []string
	// Err says why the column was not read, if it was not.
	Err error
}

// Read reads an AnnData or a MuData file, whichever it is. Errors name the
// place in the file; the caller adds the file's name.
func Read(r io.ReaderAt, size int64) (*File, error) { return nil, errors.ErrUnsupported }
