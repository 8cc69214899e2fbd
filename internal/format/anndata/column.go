package anndata

import (
	"fmt"
	"math"
	"strconv"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
)

// textSize is about the memory that a number or a category takes as a string.
const textSize = 32

// column reads a column or an index as text.
func (r reader) column(o *hdf5.Object) ([]string, error) {
	encoding, err := encodingOf(o)
	if err != nil {
		return nil, err
	}
	if encoding == "categorical" {
		categories, err := o.Child("categories")
		if err != nil {
			return nil, err
		}
		return readMember(o, "codes", r.categoricalOf(categories))
	}
	// AnnData 0.7 saves the codes as the column, with a reference to the categories.
	references, err := hdf5.ReadAttribute(o, "categories", (*hdf5.Array).References)
	if err != nil {
		return nil, err
	}
	if len(references) == 0 {
		return r.values(o)
	}
	categories, err := r.file.Resolve(references[0])
	if err != nil {
		return nil, fmt.Errorf("the categories of %s: %w", o.Path, err)
	}
	return hdf5.ReadDataset(o, r.categoricalOf(categories))
}

// categoricalOf returns a function that reads codes as the categories that they stand for.
func (r reader) categoricalOf(categories *hdf5.Object) func(*hdf5.Array) ([]string, error) {
	return func(a *hdf5.Array) ([]string, error) {
		names, err := r.values(categories)
		if err != nil {
			return nil, err
		}
		return asText(r, a, func(code int) (string, error) {
			const missing = -1
			switch {
			case code == missing:
				return "", nil
			case code < 0 || code >= len(names):
				return "", format.Damaged("%s has the code %d for %d categories", a.Place(), code, len(names))
			}
			return names[code], nil
		})
	}
}

// values reads an array, which may come with a mask of its missing elements.
func (r reader) values(o *hdf5.Object) ([]string, error) {
	if !o.IsGroup() {
		return hdf5.ReadDataset(o, r.text)
	}
	switch encoding, err := encodingOf(o); {
	case err != nil:
		return nil, err
	case encoding != "nullable-integer" && encoding != "nullable-boolean" && encoding != "nullable-string-array":
		return nil, unsupportedEncoding(o, encoding, "text, numbers or categories")
	}
	return readMasked(o, r.text, "")
}

// readMasked reads the group of a nullable array, with null for its missing elements.
func readMasked[T any](o *hdf5.Object, read func(*hdf5.Array) ([]T, error), null T) ([]T, error) {
	values, err := readMember(o, "values", read)
	if err != nil {
		return nil, err
	}
	mask, err := readMember(o, "mask", hdf5.Numbers[uint8])
	if err != nil {
		return nil, err
	}
	if len(mask) != len(values) {
		return nil, format.Damaged("%s has %d values and a mask of %d", o.Path, len(values), len(mask))
	}
	for i, missing := range mask {
		if missing != 0 {
			values[i] = null
		}
	}
	return values, nil
}

// text reads a vector of any class as text. Booleans are TRUE and FALSE.
func (r reader) text(a *hdf5.Array) ([]string, error) {
	switch a.Class {
	case hdf5.Integer:
		return asText(r, a, func(n int64) (string, error) { return strconv.FormatInt(n, 10), nil })
	case hdf5.Float:
		return asText(r, a, func(x float64) (string, error) { return floatText(x), nil })
	}
	if err := checkVector(a); err != nil {
		return nil, err
	}
	return a.Strings()
}

func asText[T hdf5.Number](r reader, a *hdf5.Array, spell func(T) (string, error)) ([]string, error) {
	if err := checkVector(a); err != nil {
		return nil, err
	}
	numbers, err := hdf5.Numbers[T](a)
	if err != nil {
		return nil, err
	}
	if _, err := r.file.Budget().Reserve(textSize, len(numbers)); err != nil {
		return nil, fmt.Errorf("%s: %w", a.Place(), err)
	}
	values := make([]string, len(numbers))
	for i, number := range numbers {
		if values[i], err = spell(number); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func checkVector(a *hdf5.Array) error {
	if len(a.Shape) > 1 {
		return format.Damaged("%s has the shape %v, not that of a column", a.Place(), a.Shape)
	}
	if a.Len() > format.MaxSamples {
		return fault.Limit.Errorf("%s has %d rows, past the limit of %d; save a subset", a.Place(), a.Len(), format.MaxSamples)
	}
	return nil
}

// floatText spells a whole number as an integer, since pandas turns integers
// into floats when some are missing, and a float32 with no more digits than it has.
func floatText(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case x == math.Trunc(x):
		return strconv.FormatFloat(x, 'f', -1, 64)
	case x == float64(float32(x)):
		return strconv.FormatFloat(x, 'g', -1, 32)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
