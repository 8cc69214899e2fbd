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
	if len(shape) != 2 {
		return format.Variable{}, fmt.Errorf("this sparse array is %d-dimensional; reshape it to samples by features before saving", len(shape))
	}
	switch storage := strings.Join(stored.Text, ""); storage {
	case "csr":
		return z.readCompressed(shape, packed.RowMajor, values)
	case "csc":
		return z.readCompressed(shape, packed.ColumnMajor, values)
	case "coo":
		rows, cols, err := z.readCoordinates()
		if err != nil {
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

// readCoordinates reads the places of the entries, which SciPy takes as two lists or as the two rows of coords.
func (z *archive) readCoordinates() (rows, cols []int, err error) {
	if z.members["coords"] != nil {
		both, err := readMember(z, "coords", rowMajorNumbers)
		return both[:len(both)/2], both[len(both)/2:], err
	}
	rows, rowErr := readMember(z, "row", numbers[int])
	cols, colErr := readMember(z, "col", numbers[int])
	return rows, cols, cmp.Or(rowErr, colErr)
}

func rowMajorNumbers(a *array, budget *format.Budget) ([]int, error) {
	values, err := numbers[int](a, budget)
	if err != nil || a.layout == packed.RowMajor {
		return values, err
	}
	if _, err := budget.Reserve(8, len(values)); err != nil {
		return nil, err
	}
	return packed.Reorder(values, a.shape), nil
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
