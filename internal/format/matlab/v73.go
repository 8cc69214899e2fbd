package matlab

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// v73Reader reads MATLAB's arrays from HDF5, where each has its axes in reverse
// order, its class in an attribute, and references in place of cells.
type v73Reader struct {
	file   *hdf5.File
	budget *format.Budget
	// seen holds the elements of cells that were read. MATLAB shares only empty
	// ones, and sharing others would let a small file loop or multiply without end.
	seen map[hdf5.Reference]bool
}

func readV73(content *io.SectionReader) ([]format.Variable, error) {
	file, err := hdf5.Open(content, content.Size())
	if err != nil {
		return nil, err
	}
	names, err := file.Root().Names()
	if err != nil {
		return nil, err
	}
	r := v73Reader{file: file, budget: file.Budget(), seen: map[hdf5.Reference]bool{}}
	var variables []format.Variable
	for _, name := range names {
		if strings.HasPrefix(name, "#") { // #refs# and #subsystem# hold the insides of cells and objects.
			continue
		}
		object, err := file.Root().Child(name)
		if err != nil {
			return nil, within(name, err)
		}
		content, err := r.read(object, 0)
		if err != nil {
			return nil, within(name, err)
		}
		if variables, err = content.appendTo(variables, name, ""); err != nil {
			return nil, err
		}
	}
	return variables, nil
}

// numericClasses includes "", since programs other than MATLAB may name no class.
var numericClasses = []string{
	"", "double", "single", "logical", "canonical empty",
	"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
}

// read reads an array that lies within depth cell arrays.
func (r *v73Reader) read(object *hdf5.Object, depth int) (array, error) {
	class, err := object.TextAttribute("MATLAB_class")
	if err != nil {
		return array{}, err
	}
	switch {
	case class == "struct":
		return skipped(skippedStruct, nil), nil
	case class == "function_handle":
		return skipped(skippedFunction, nil), nil
	case class != "cell" && class != "char" && !slices.Contains(numericClasses, class):
		return skipped(class+" object", nil), nil
	case object.IsGroup():
		return r.readSparse(object)
	}
	data, err := object.Array()
	if err != nil {
		return array{}, err
	}
	empty, err := hdf5.ReadAttribute(object, "MATLAB_empty", hdf5.Numbers[int])
	if err != nil {
		return array{}, err
	}
	if slices.Contains(empty, 1) {
		return r.readEmpty(data, class)
	}
	shape := slices.Clone(data.Shape)
	slices.Reverse(shape)
	for len(shape) < 2 {
		shape = append(shape, 1)
	}
	if _, _, err := packed.Flatten(shape); err != nil {
		return array{}, err
	}
	switch {
	case data.Class == hdf5.Compound:
		return skipped(skippedComplex, shape), nil
	case data.Class == hdf5.ObjectReference:
		return r.readCell(data, shape, depth)
	case class == "char":
		units, err := hdf5.Numbers[uint16](data)
		if err != nil {
			return array{}, err
		}
		return charArray(r.budget, shape, units, fromUTF16)
	case !packed.IsVector(shape):
		return r.readDense(data, shape)
	default:
		return r.readVector(data, class, shape)
	}
}

// readVector reads in a type that holds every value, since a vector may be ids.
func (r *v73Reader) readVector(data *hdf5.Array, class string, shape []int) (array, error) {
	switch {
	case data.Class != hdf5.Integer:
		return readVectorV73[float64](r.budget, data, shape)
	case class == "uint64":
		return readVectorV73[uint64](r.budget, data, shape)
	default:
		return readVectorV73[int64](r.budget, data, shape)
	}
}

// readEmpty reads an array without elements, whose data is its shape.
func (r *v73Reader) readEmpty(data *hdf5.Array, class string) (array, error) {
	if data.Len() > format.MaxAxes {
		return array{}, format.Damaged("an empty array has %d dimensions", data.Len())
	}
	shape, err := hdf5.Numbers[int](data)
	if err != nil {
		return array{}, err
	}
	if !slices.Contains(shape, 0) {
		return array{}, format.Damaged("an array that is marked as empty has the size %v", shape)
	}
	rows, cols, err := packed.Flatten(shape)
	if err != nil {
		return array{}, err
	}
	switch class {
	case "cell":
		return skipped(skippedEmptyCell, shape), nil
	case "char":
		return charArray(r.budget, shape, nil, fromUTF16)
	default:
		return array{Variable: format.Variable{Shape: shape, Numbers: matrix.New(rows, cols)}}, nil
	}
}

func (r *v73Reader) readCell(data *hdf5.Array, shape []int, depth int) (array, error) {
	references, err := data.References()
	if err != nil {
		return array{}, err
	}
	return readCell(r.budget, shape, depth, func(i int) (array, error) {
		reference := references[i]
		if r.seen[reference] {
			return array{}, format.Damaged("the references of cell arrays form a cycle, or lead twice to one array")
		}
		object, err := r.file.Resolve(reference)
		if err != nil {
			return array{}, err
		}
		r.seen[reference] = true
		cell, err := r.read(object, depth+1)
		r.seen[reference] = !cell.isEmpty()
		return cell, err
	})
}

func (r *v73Reader) readDense(data *hdf5.Array, shape []int) (array, error) {
	// There is a second copy for as long as it takes to reorder the values.
	count, err := r.budget.Reserve(4, shape...)
	if err != nil {
		return array{}, err
	}
	defer r.budget.Release(4 * count)
	values, err := hdf5.Numbers[float32](data)
	if err != nil {
		return array{}, err
	}
	rows, cols, err := packed.Flatten(shape)
	m := matrix.Dense{Rows: rows, Cols: cols, Data: packed.Reorder(values, shape)}
	return array{Variable: format.Variable{Shape: shape, Numbers: m}}, err
}

func readVectorV73[T packed.Exact](budget *format.Budget, data *hdf5.Array, shape []int) (array, error) {
	values, err := hdf5.Numbers[T](data)
	if err != nil {
		return array{}, err
	}
	defer budget.Release(8 * len(values))
	variable, err := packed.Vector(budget, shape, values)
	return array{Variable: variable}, err
}

// readSparse reads a group that has the number of rows in an attribute, and
// compressed columns as its members. Any other group is a struct.
func (r *v73Reader) readSparse(group *hdf5.Object) (array, error) {
	height, err := hdf5.ReadAttribute(group, "MATLAB_sparse", hdf5.Numbers[int])
	if err != nil {
		return array{}, err
	}
	if len(height) != 1 {
		return skipped(skippedStruct, nil), nil
	}
	starts, err := member[int](group, "jc")
	if err != nil {
		return array{}, err
	}
	shape := []int{height[0], len(starts) - 1}
	values, err := member[float32](group, "data")
	if errors.Is(err, errComplex) {
		return skipped(skippedComplex, shape), nil
	}
	if err != nil {
		return array{}, err
	}
	rows, err := member[int](group, "ir")
	if err != nil {
		return array{}, err
	}
	defer r.budget.Release(8*len(rows) + 8*len(starts) + 4*len(values))
	m, err := packed.Compressed(r.budget, shape, packed.ColumnMajor, starts, rows, values)
	return array{Variable: format.Variable{Shape: shape, Numbers: m}}, err
}

var errComplex = errors.New(skippedComplex)

// member returns the numbers in a member of a sparse matrix's group, or none if
// it is absent, as the entries of a matrix of zeros are.
func member[T hdf5.Number](group *hdf5.Object, name string) ([]T, error) {
	object, err := group.Child(name)
	if errors.Is(err, hdf5.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return hdf5.ReadDataset(object, func(data *hdf5.Array) ([]T, error) {
		if data.Class == hdf5.Compound {
			return nil, fmt.Errorf("%s is a %w", name, errComplex)
		}
		return hdf5.Numbers[T](data)
	})
}
