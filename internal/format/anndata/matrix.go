package anndata

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// matrix reads a group's X, whose size its obs and var have given. It returns nil if there is none.
func (r reader) matrix(group *hdf5.Object, rows, cols int) (matrix.Source, error) {
	x, err := group.Child("X")
	if errors.Is(err, hdf5.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	encoding, err := encodingOf(x)
	if err != nil || encoding == "null" {
		return nil, err
	}
	if err := format.CheckMatrix(rows, cols); err != nil {
		return nil, fmt.Errorf("%s: %w", x.Path, err)
	}
	if x.IsGroup() {
		return r.sparse(x, encoding, rows, cols)
	}
	values, err := readDataset(x, func(a *hdf5.Array) ([]float32, error) {
		if err := checkShape(x, a.Shape, rows, cols); err != nil {
			return nil, err
		}
		return hdf5.Numbers[float32](a)
	})
	return matrix.Dense{Rows: rows, Cols: cols, Data: values}, err
}

func checkShape(x *hdf5.Object, shape []int, rows, cols int) error {
	if !slices.Equal(shape, []int{rows, cols}) {
		return format.Damaged("%s has the shape %v, but obs has %d rows and var has %d", x.Path, shape, rows, cols)
	}
	return nil
}

func (r reader) sparse(x *hdf5.Object, encoding string, rows, cols int) (matrix.Source, error) {
	shapeName := "shape"
	if encoding == "" { // as before AnnData 0.7
		var err error
		if encoding, err = textAttribute(x, "h5sparse_format"); err != nil {
			return nil, err
		}
		shapeName = "h5sparse_shape"
	}
	var read func(x *hdf5.Object, m matrix.Sparse) (matrix.Sparse, error)
	switch encoding {
	case "csr_matrix", "csr":
		read = compressedRows
	case "csc_matrix", "csc":
		read = r.compressedColumns
	default:
		return nil, unsupportedEncoding(x, encoding, "a dense, CSR or CSC matrix")
	}
	shape, err := attribute(x, shapeName, hdf5.Numbers[int])
	if err != nil {
		return nil, err
	}
	if err := checkShape(x, shape, rows, cols); err != nil {
		return nil, err
	}
	m := matrix.Sparse{Rows: rows, Cols: cols}
	if m.Starts, err = readMember(x, "indptr", hdf5.Numbers[int]); err != nil {
		return nil, err
	}
	if m.Values, err = readMember(x, "data", hdf5.Numbers[float32]); err != nil {
		return nil, err
	}
	return read(x, m)
}

// compressedRows completes a matrix that the file holds in Facet's own form, without a copy.
func compressedRows(x *hdf5.Object, m matrix.Sparse) (_ matrix.Sparse, err error) {
	if m.Columns, err = readMember(x, "indices", hdf5.Numbers[int32]); err != nil {
		return m, err
	}
	if len(m.Starts) != m.Rows+1 || m.Starts[0] != 0 || !slices.IsSorted(m.Starts) ||
		len(m.Columns) != len(m.Values) || m.Starts[m.Rows] > len(m.Values) {
		return m, format.Damaged("%s: the sparse matrix's offsets do not fit its size and its entries", x.Path)
	}
	m.Columns, m.Values = m.Columns[:m.Starts[m.Rows]], m.Values[:m.Starts[m.Rows]]
	for _, column := range m.Columns {
		if column < 0 || int(column) >= m.Cols {
			return m, format.Damaged("%s: an entry in column %d lies outside the %d×%d sparse matrix",
				x.Path, int(column)+1, m.Rows, m.Cols)
		}
	}
	return m, nil
}

// compressedColumns sorts into rows a matrix whose starts and values go by column.
func (r reader) compressedColumns(x *hdf5.Object, m matrix.Sparse) (matrix.Sparse, error) {
	rows, err := readMember(x, "indices", hdf5.Numbers[int])
	if err != nil {
		return m, err
	}
	defer r.file.Budget().Release(8*len(rows) + 4*len(m.Values))
	m, err = packed.Compressed(r.file.Budget(), []int{m.Rows, m.Cols}, packed.ColumnMajor, m.Starts, rows, m.Values)
	if err != nil {
		return m, fmt.Errorf("%s: %w", x.Path, err)
	}
	return m, nil
}
