package anndata

import (
	"errors"
	"slices"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
	"github.com/facetclust/facet/internal/matrix"
)

// TypeColumn is the column of var in which scanpy keeps Cell Ranger's feature types.
// CELLxGENE's feature_type is another thing, a gene's biotype.
const TypeColumn = "feature_types"

// features is what a var says of the columns of a matrix.
type features struct{ names, types []string }

func (r reader) modality(group *hdf5.Object, name string) (m Modality, err error) {
	m.Name = name
	if m.Obs, err = r.obs(group); err != nil {
		return m, err
	}
	columns, err := r.features(group, "var")
	if err != nil {
		return m, err
	}
	switch x, err := group.Child(X); {
	case errors.Is(err, hdf5.ErrNotFound):
	case err != nil:
		return m, err
	case !isNull(x):
		m.Matrices = []*Matrix{r.describe(X, x, len(m.Obs.IDs), columns)}
	}
	return m, r.addExtras(&m, group, columns)
}

func isNull(o *hdf5.Object) bool {
	encoding, _ := encodingOf(o)
	return encoding == "null"
}

func (r reader) features(group *hdf5.Object, path string) (f features, err error) {
	t, err := r.table(group, path)
	if f.names = t.index; err != nil || !slices.Contains(t.columns, TypeColumn) {
		return f, err
	}
	if f.types, err = t.read(TypeColumn); err == nil && len(f.types) != len(f.names) {
		err = format.Damaged("%s has %d %s for %d features", path, len(f.types), TypeColumn, len(f.names))
	}
	return f, err
}

func (r reader) describe(path string, o *hdf5.Object, rows int, columns features) *Matrix {
	return &Matrix{
		Path: path, Columns: len(columns.names), Features: columns.names, Types: columns.types,
		read: func() (matrix.Source, error) { return r.numbers(o, rows, len(columns.names)) },
	}
}

// unreadable describes a matrix whose error matters only if it is picked.
func unreadable(path string, err error) *Matrix {
	return &Matrix{Path: path, read: func() (matrix.Source, error) { return nil, err }}
}

// addExtras adds all that a modality holds beside X, obs and var.
func (r reader) addExtras(m *Modality, group *hdf5.Object, columns features) error {
	rows := len(m.Obs.IDs)
	found := m.Matrices
	for _, path := range membersOf(group, "layers") {
		if o, err := member(group, path); err != nil {
			found = append(found, unreadable(path, err))
		} else {
			found = append(found, r.describe(path, o, rows, columns))
		}
	}
	// Before AnnData 0.7, raw had no group of its own.
	for _, prefix := range []string{"raw/", "raw."} {
		o, err := member(group, prefix+X)
		if err != nil || isNull(o) {
			continue
		}
		if columns, err := r.features(group, prefix+"var"); err != nil {
			found = append(found, unreadable(Raw, err))
		} else {
			found = append(found, r.describe(Raw, o, rows, columns))
		}
	}
	for _, path := range membersOf(group, "obsm") {
		x, err := r.describeObsm(group, path, m.Obs.IDs)
		if err != nil {
			x = unreadable(path, err)
		}
		found = append(found, x)
	}
	if len(found) > format.MaxVariables {
		return format.ErrTooManyVariables
	}
	m.Matrices = found
	for _, name := range []string{"obsp", "varm", "varp", "uns"} {
		m.Others = append(m.Others, membersOf(group, name)...)
	}
	return nil
}

// membersOf returns the paths of what one of a modality's mappings holds. Before
// AnnData 0.7, obsm and varm were arrays of records, with a field a member.
func membersOf(group *hdf5.Object, mapping string) (paths []string) {
	o, err := group.Child(mapping)
	if err != nil {
		return nil
	}
	names, _ := o.Names()
	if records, err := o.Array(); err == nil {
		names = records.Fields()
	}
	for _, name := range names {
		// Under a modality's name, MuData notes which samples and features it has.
		if _, err := member(group, "mod/"+name); err != nil {
			paths = append(paths, mapping+"/"+name)
		}
	}
	return paths
}
