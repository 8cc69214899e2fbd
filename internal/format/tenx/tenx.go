// Package tenx reads the feature-barcode matrices of 10x Genomics' Cell Ranger: its HDF5
// files, and its folders of a Matrix Market file with lists of barcodes and features.
package tenx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// Matrix has a row for each barcode and a column for each feature.
type Matrix struct {
	// Genome names the matrix if the file has several, as those of Cell Ranger 2 may.
	Genome   string
	Barcodes []string
	// Features holds the features' names, which may repeat. Types holds their types, or is nil if the file has none.
	Features, Types []string
	Values          matrix.Source
}

// ErrForeign is the error for an HDF5 file of another kind.
var ErrForeign = errors.New("this HDF5 file has no feature-barcode matrix")

// ReadHDF5 reads a file such as filtered_feature_bc_matrix.h5. Errors name the file.
func ReadHDF5(path string) ([]Matrix, error) { return packed.ReadFile(path, readHDF5) }

// readHDF5 reads the group "matrix" of Cell Ranger 3 and later, or the group for each genome of Cell Ranger 2.
func readHDF5(content *io.SectionReader) ([]Matrix, error) {
	file, err := hdf5.Open(content, content.Size())
	if err != nil {
		return nil, err
	}
	names, err := file.Root().Names()
	if err != nil {
		return nil, err
	}
	var matrices []Matrix
	for _, name := range names {
		group, err := file.Root().Child(name)
		if err != nil {
			return nil, err
		}
		members, _ := group.Names()
		if !slices.Contains(members, "barcodes") || !slices.Contains(members, "indptr") {
			continue
		}
		m, err := readGroup(group, slices.Contains(members, "features"))
		if err != nil {
			return nil, err
		}
		m.Genome = name
		matrices = append(matrices, m)
	}
	switch len(matrices) {
	case 0:
		return nil, ErrForeign
	case 1:
		matrices[0].Genome = ""
	}
	return matrices, nil
}

func readGroup(group *hdf5.Object, hasTypes bool) (m Matrix, err error) {
	var barcodeErr, nameErr, typeErr error
	m.Barcodes, barcodeErr = readAt(group, (*hdf5.Array).Strings, "barcodes")
	if hasTypes {
		m.Features, nameErr = readAt(group, (*hdf5.Array).Strings, "features", "name")
		m.Types, typeErr = readAt(group, (*hdf5.Array).Strings, "features", "feature_type")
	} else {
		m.Features, nameErr = readAt(group, (*hdf5.Array).Strings, "gene_names")
	}
	shape, shapeErr := readAt(group, hdf5.Numbers[int], "shape")
	if err := cmp.Or(barcodeErr, nameErr, typeErr, shapeErr); err != nil {
		return m, err
	}
	cells, features := len(m.Barcodes), len(m.Features)
	if !slices.Equal(shape, []int{features, cells}) || hasTypes && len(m.Types) != features {
		return m, format.Damaged("%s has %d features and %d barcodes, which do not fit its shape or its feature types", group.Path, features, cells)
	}
	if err := format.CheckMatrix(cells, features); err != nil {
		return m, err
	}
	// The compressed columns of features by barcodes are the compressed rows of barcodes by features.
	starts, startErr := readAt(group, hdf5.Numbers[int], "indptr")
	columns, columnErr := readAt(group, hdf5.Numbers[int32], "indices")
	values, valueErr := readAt(group, hdf5.Numbers[float32], "data")
	if err := cmp.Or(startErr, columnErr, valueErr); err != nil {
		return m, err
	}
	if m.Values, err = packed.Rows(cells, features, starts, columns, values); err != nil {
		return m, fmt.Errorf("%s: %w", group.Path, err)
	}
	return m, nil
}

// readAt reads the dataset at a path from a group.
func readAt[T any](o *hdf5.Object, read func(*hdf5.Array) ([]T, error), path ...string) (_ []T, err error) {
	for _, name := range path {
		if o, err = o.Child(name); err != nil {
			return nil, err
		}
	}
	return hdf5.ReadDataset(o, read)
}
