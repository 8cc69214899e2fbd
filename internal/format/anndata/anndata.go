// Package anndata reads AnnData (.h5ad) and MuData (.h5mu) files: the matrix X,
// the names of its rows and columns, and the annotations of its rows. Layers,
// embeddings and raw counts are left unread.
package anndata

import (
	"errors"
	"io"
	"slices"

	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/format/packed"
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

// Read reads an AnnData or a MuData file, whichever it is. Errors name the file.
func Read(path string) (*File, error) { return packed.ReadFile(path, read) }

func read(content *io.SectionReader) (*File, error) {
	file, err := hdf5.Open(content, content.Size())
	if err != nil {
		return nil, err
	}
	names, err := file.Root().Names()
	if err != nil {
		return nil, err
	}
	r := reader{file}
	switch {
	case slices.Contains(names, "mod"):
		return r.muData(file.Root())
	case slices.Contains(names, "obs"):
		m, err := r.modality(file.Root())
		if err != nil {
			return nil, err
		}
		return &File{Modalities: []Modality{m}}, nil
	default:
		return nil, errors.New(`this HDF5 file is neither AnnData nor MuData: it has no "obs" and no "mod"; ` +
			"save the data with anndata's write_h5ad")
	}
}

type reader struct {
	file *hdf5.File
}

func (r reader) modality(group *hdf5.Object) (Modality, error) {
	obs, err := r.obs(group)
	if err != nil {
		return Modality{}, err
	}
	features, err := r.table(group, "var")
	if err != nil {
		return Modality{}, err
	}
	x, err := r.matrix(group, len(obs.IDs), len(features.index))
	return Modality{X: x, Obs: obs, Features: features.index}, err
}
