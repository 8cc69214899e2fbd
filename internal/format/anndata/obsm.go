package anndata

import (
	"fmt"
	"math"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/matrix"
)

// describeObsm describes a member of obsm: an array, a sparse matrix or a data frame.
func (r reader) describeObsm(group *hdf5.Object, path string, ids []string) (*Matrix, error) {
	o, err := member(group, path)
	if err != nil {
		return nil, fmt.Errorf("%w; save the file again with a current anndata", err)
	}
	encoding, err := encodingOf(o)
	if err != nil {
		return nil, err
	}
	if encoding == "dataframe" {
		t, err := r.table(group, path)
		read := func() (matrix.Source, error) { return r.frameNumbers(o, t, ids) }
		return &Matrix{Path: path, Columns: len(t.columns), Features: t.columns, read: read}, err
	}
	shape, err := hdf5.ReadAttribute(o, "shape", hdf5.Numbers[int])
	if array, arrayErr := o.Array(); arrayErr == nil {
		shape = array.Shape
	}
	if len(shape) == 1 {
		shape = []int{shape[0], 1}
	}
	if err != nil || len(shape) != 2 || shape[1] < 0 {
		return nil, fault.Input.Errorf("%s is not a matrix of samples by features; save it as one", o.Path)
	}
	read := func() (matrix.Source, error) { return r.numbers(o, len(ids), shape[1]) }
	return &Matrix{Path: path, Columns: shape[1], read: read}, nil
}

// frameNumbers reads a data frame of numbers.
func (r reader) frameNumbers(frame *hdf5.Object, t table, ids []string) (matrix.Source, error) {
	if !slices.Equal(t.index, ids) {
		return nil, format.Damaged("%s names other samples than obs does", frame.Path)
	}
	if _, err := r.file.Budget().Reserve(4, len(ids), len(t.columns)); err != nil {
		return nil, fmt.Errorf("%s: %w", frame.Path, err)
	}
	m := matrix.New(len(ids), len(t.columns))
	for j, name := range t.columns {
		column, err := member(frame, name)
		if err != nil {
			return nil, err
		}
		values, err := numericColumn(column)
		if err != nil {
			return nil, err
		}
		if len(values) != m.Rows {
			return nil, format.Damaged("%s has %d values for %d samples", column.Path, len(values), m.Rows)
		}
		for i, value := range values {
			m.Row(i)[j] = value
		}
		r.file.Budget().Release(4 * len(values))
	}
	return m, nil
}

// numericColumn reads a column of a data frame, with NaN where a value is missing.
func numericColumn(o *hdf5.Object) ([]float32, error) {
	encoding, err := encodingOf(o)
	if err != nil {
		return nil, err
	}
	// In AnnData 0.7, only this attribute tells codes from numbers.
	if _, err := o.Attribute("categories"); err != nil && (encoding == "" || encoding == "array") {
		return hdf5.ReadDataset(o, hdf5.Numbers[float32])
	}
	if encoding != "nullable-integer" && encoding != "nullable-boolean" {
		return nil, fault.Input.Errorf("%s does not hold numbers; save the data frame without that column", o.Path)
	}
	return readMasked(o, hdf5.Numbers[float32], float32(math.NaN()))
}
