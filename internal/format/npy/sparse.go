package npy

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/packed"
)

// isSparse reports whether scipy.sparse.save_npz wrote the archive.
func (z *archive) isSparse() bool {
	return z.members["format"] != nil && z.members["shape"] != nil && z.members["data"] != nil
}

func (z *archive) readSparse() (format.Variable, error) {
	stored, formatErr := readMember(z, "format", (*array).variable)
	shape, shapeErr := readMember(z, "shape", numbers[int])
	values, dataErr := readMember(z, "data", numbers[float32])
	if err := cmp.Or(formatErr, shapeErr, dataErr); err != nil {
		return format.Variable{}, err
	}
	switch storage := strings.Join(stored.Text, ""); {
	case storage == "csr":
		return z.readCompressed(shape, packed.RowMajor, values)
	case storage == "csc":
		return z.readCompressed(shape, packed.ColumnMajor, values)
	case storage == "coo" && z.members["row"] != nil:
		rows, rowErr := readMember(z, "row", numbers[int])
		cols, colErr := readMember(z, "col", numbers[int])
		if err := cmp.Or(rowErr, colErr); err != nil {
			return format.Variable{}, err
		}
		m, err := packed.Coordinates(z.budget, shape, rows, cols, values)
		return format.Variable{Shape: shape, Numbers: m}, err
	default:
		return format.Variable{}, fmt.Errorf("cannot read this sparse matrix in %.10q form; convert it with tocsr() before saving", storage)
	}
}

func (z *archive) readCompressed(shape []int, layout packed.Layout, values []float32) (format.Variable, error) {
	starts, startsErr := readMember(z, "indptr", numbers[int])
	indices, indicesErr := readMember(z, "indices", numbers[int])
	if err := cmp.Or(startsErr, indicesErr); err != nil {
		return format.Variable{}, err
	}
	m, err := packed.Compressed(z.budget, shape, layout, starts, indices, values)
	return format.Variable{Shape: shape, Numbers: m}, err
}

// numbers reads an array as a flat list, which may be longer than any matrix's side.
func numbers[T packed.Number](a *array, budget *format.Budget) ([]T, error) {
	if a.isText || a.skipped != "" {
		return nil, fmt.Errorf("cannot read a %s as numbers; convert the matrix with astype(float) before saving",
			cmp.Or(a.skipped, "text array"))
	}
	count, err := format.Elements(a.shape...)
	if err != nil {
		return nil, err
	}
	return packed.Read[T](&a.data, budget, count)
}
