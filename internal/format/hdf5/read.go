package hdf5

import "errors"

// ReadAttribute returns the values of an attribute, or none if it is absent or
// empty. h5py saves an empty list as floats, whatever it is a list of.
func ReadAttribute[T any](o *Object, name string, read func(*Array) ([]T, error)) ([]T, error) {
	a, err := o.Attribute(name)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, nil
	case err != nil || a.Len() == 0:
		return nil, err
	}
	return read(a)
}

// TextAttribute returns an attribute that is one string, or "" if it is absent.
func (o *Object) TextAttribute(name string) (string, error) {
	values, err := ReadAttribute(o, name, (*Array).Strings)
	if len(values) != 1 {
		return "", err
	}
	return values[0], nil
}

// ReadDataset returns the values of a dataset.
func ReadDataset[T any](o *Object, read func(*Array) ([]T, error)) ([]T, error) {
	a, err := o.Array()
	if err != nil {
		return nil, err
	}
	return read(a)
}
