package anndata

import (
	"fmt"
	"slices"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// numbers reads a dense or a sparse matrix, whose size obs and var have given.
func (r reader) numbers(x *hdf5.Object, rows, cols int) (matrix.Source, error) {
	encoding, err := encodingOf(x)
	if err != nil {
		return nil, err
	}
	if err := format.CheckMatrix(rows, cols); err != nil {
		return nil, fmt.Errorf("%s: %w", x.Path, err)
	}
	if x.IsGroup() {
		return r.sparse(x, encoding, rows, cols)
	}
	values, err := hdf5.ReadDataset(x, func(a *hdf5.Array) ([]float32, error) {
		if err := checkShape(x, a.Shape, rows, cols); err != nil {
			return nil, err
		}
		return hdf5.Numbers[float32](a)
	})
	return matrix.Dense{Rows: rows, Cols: cols, Data: values}, err
}

func checkShape(x *hdf5.Object, shape []int, rows, cols int) error {
	isColumn := cols == 1 && slices.Equal(shape, []int{rows})
	if !isColumn && !slices.Equal(shape, []int{rows, cols}) {
		return format.Damaged("%s has the shape %v, but obs has %d rows and var has %d", x.Path, shape, rows, cols)
	}
	return nil
}

func (r reader) sparse(x *hdf5.Object, encoding string, rows, cols int) (matrix.Source, error) {
	shapeName := "shape"
	if encoding == "" { // as before AnnData 0.7
		var err error
		if encoding, err = x.TextAttribute("h5sparse_format"); err != nil {
			return nil, err
		}
		shapeName = "h5sparse_shape"
	}
	var read func(x *hdf5.Object, rows, cols int) (matrix.Sparse, error)
	switch encoding {
	case "csr_matrix", "csr":
		read = compressedRows
	case "csc_matrix", "csc":
		read = r.compressedColumns
	default:
		return nil, unsupportedEncoding(x, encoding, "a dense, CSR or CSC matrix")
	}
	shape, err := hdf5.ReadAttribute(x, shapeName, hdf5.Numbers[int])
	if err != nil {
		return nil, err
	}
	if err := checkShape(x, shape, rows, cols); err != nil {
		return nil, err
	}
	return read(x, rows, cols)
}

// compressed reads the three arrays of a sparse matrix. The indices come before
// the values, which if they are all ones would alone look like a decompression bomb.
func compressed[T int | int32](x *hdf5.Object) (starts []int, indices []T, values []float32, err error) {
	if starts, err = readMember(x, "indptr", hdf5.Numbers[int]); err != nil {
		return nil, nil, nil, err
	}
	if indices, err = readMember(x, "indices", hdf5.Numbers[T]); err != nil {
		return nil, nil, nil, err
	}
	if values, err = readMember(x, "data", hdf5.Numbers[float32]); err == nil && len(values) != len(indices) {
		err = format.Damaged("%s has %d values and %d indices", x.Path, len(values), len(indices))
	}
	return starts, indices, values, err
}

// compressedRows reads a matrix that is already in the form of a matrix.Sparse, without a copy.
func compressedRows(x *hdf5.Object, rows, cols int) (matrix.Sparse, error) {
	starts, columns, values, err := compressed[int32](x)
	if err != nil {
		return matrix.Sparse{}, err
	}
	m, err := packed.Rows(rows, cols, starts, columns, values)
	if err != nil {
		return matrix.Sparse{}, fmt.Errorf("%s: %w", x.Path, err)
	}
	return m, nil
}

func (r reader) compressedColumns(x *hdf5.Object, rows, cols int) (matrix.Sparse, error) {
	starts, indices, values, err := compressed[int](x)
	if err != nil {
		return matrix.Sparse{}, err
	}
	budget := r.file.Budget()
	defer budget.Release(8*len(indices) + 4*len(values))
	m, err := packed.Compressed(budget, []int{rows, cols}, packed.ColumnMajor, starts, indices, values)
	if err != nil {
		return matrix.Sparse{}, fmt.Errorf("%s: %w", x.Path, err)
	}
	return m, nil
}
