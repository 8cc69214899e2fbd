package hdf5

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// maxSoftLinks bounds the soft links followed to reach one member, as in the HDF5 library.
const maxSoftLinks = 16

// Object is a group or a dataset.
type Object struct {
	// Path is how the object was reached, such as "/obs/batch", for messages.
	Path string

	file    *File
	address uint64
	header  *header
}

func (f *File) object(address uint64, path string) (*Object, error) {
	h, err := f.header(address)
	if err != nil {
		return nil, at(path, err)
	}
	return &Object{Path: path, file: f, address: address, header: h}, nil
}

// Reference returns the object's identity, by which a walk can notice a cycle.
func (o *Object) Reference() Reference { return Reference(o.address) }

// IsGroup reports whether the object has members.
func (o *Object) IsGroup() bool {
	return o.header.has(symbolTableMessage) || o.header.has(linkInfoMessage)
}

// Names lists a group's members, sorted.
func (o *Object) Names() ([]string, error) {
	links, err := o.links()
	return slices.Sorted(maps.Keys(links)), at(o.Path, err)
}

// Child returns a group's member. Soft links are followed; links to other files are not.
func (o *Object) Child(name string) (*Object, error) {
	hops := maxSoftLinks
	return o.child(name, &hops)
}

func (o *Object) child(name string, hops *int) (*Object, error) {
	links, err := o.links()
	if err != nil {
		return nil, at(o.Path, err)
	}
	path := strings.TrimSuffix(o.Path, "/") + "/" + printable(name)
	l, ok := links[name]
	switch {
	case !ok:
		return nil, at(path, ErrNotFound)
	case l.kind == hardLink:
		return o.file.object(l.address, path)
	case l.kind != softLink:
		return nil, at(path, unsupported("an external link"))
	case *hops == 0:
		return nil, at(path, format.Damaged("soft links form a cycle"))
	}
	*hops--
	return o.follow(l.target, hops)
}

// follow returns the target of a soft link in this group.
func (o *Object) follow(target string, hops *int) (*Object, error) {
	if depth := strings.Count(target, "/"); depth > format.MaxNesting {
		return nil, at(o.Path, format.Damaged("a soft link goes %d groups deep", depth))
	}
	if strings.HasPrefix(target, "/") {
		o = o.file.root
	}
	for name := range strings.SplitSeq(target, "/") {
		if name == "" || name == "." {
			continue
		}
		var err error
		if o, err = o.child(name, hops); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// Attribute returns one of the object's attributes.
func (o *Object) Attribute(name string) (*Array, error) {
	place := fmt.Sprintf("%s, attribute %q", o.Path, name)
	attributes, err := o.attributes()
	if err != nil {
		return nil, at(place, err)
	}
	found, ok := attributes[name]
	if !ok {
		return nil, at(place, ErrNotFound)
	}
	a, err := found.array(o.file, place)
	return a, at(place, err)
}

// Array describes a dataset's elements, without reading them.
func (o *Object) Array() (*Array, error) {
	if !o.header.has(layoutMessage) {
		return nil, fmt.Errorf("%s is not a dataset", o.Path)
	}
	a, err := o.file.newArray(o.Path,
		o.header.open(o.file, datatypeMessage, "datatype"),
		o.header.open(o.file, dataspaceMessage, "dataspace"))
	if err != nil {
		return nil, at(o.Path, err)
	}
	a.locate = func() (storage, error) { return o.storage(a) }
	return a, nil
}
