package anndata

import (
	"errors"
	"slices"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/hdf5"
)

// muData reads a file whose group "mod" holds an AnnData a modality.
func (r reader) muData(root *hdf5.Object) (*File, error) {
	const sharedFeatures = 1
	axis, err := hdf5.ReadAttribute(root, "axis", hdf5.Numbers[int])
	if err != nil {
		return nil, err
	}
	if slices.Contains(axis, sharedFeatures) {
		return nil, errors.New("the modalities share features and not samples (MuData's axis=1); " +
			"concatenate them into one AnnData")
	}
	group, err := root.Child("mod")
	if err != nil {
		return nil, err
	}
	names, err := modalityNames(group)
	if err != nil {
		return nil, err
	}
	result := new(File)
	for _, name := range names {
		child, err := group.Child(name)
		if err != nil {
			return nil, err
		}
		m, err := r.modality(child, name)
		if err != nil {
			return nil, err
		}
		result.Modalities = append(result.Modalities, m)
	}
	if result.Shared.Obs, err = r.obs(root); err != nil {
		return nil, err
	}
	return result, r.addExtras(&result.Shared, root, features{})
}

// modalityNames follows the saved order, unless it is out of step with the group.
func modalityNames(group *hdf5.Object) ([]string, error) {
	names, err := group.Names()
	if err != nil {
		return nil, err
	}
	if len(names) > format.MaxViews {
		return nil, fault.Limit.Errorf("%d modalities are past the limit of %d; save a subset", len(names), format.MaxViews)
	}
	order, err := hdf5.ReadAttribute(group, "mod-order", (*hdf5.Array).Strings)
	if slices.Equal(slices.Sorted(slices.Values(order)), names) {
		names = order
	}
	return names, err
}
