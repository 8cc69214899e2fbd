package hdf5

import "github.com/facetclust/facet/internal/format"

// globalHeap caches, by address, the collections that hold variable-length
// strings. Each string is copied once however many elements point to it.
type globalHeap map[uint64]collection

type collection struct {
	objects map[int]string
	err     error
}

// heapString returns the string that a variable-length element points to.
func (f *File) heapString(element []byte) (string, error) {
	c := cursor{file: f, what: "string", data: element}
	size, address, index := c.u32(), c.address(), c.u32()
	if c.err != nil || size == 0 {
		return "", c.err
	}
	found, ok := f.heap[address]
	if !ok {
		found.objects, found.err = f.readCollection(address)
		f.heap[address] = found
	}
	if found.err != nil {
		return "", found.err
	}
	text := found.objects[index]
	if len(text) != size {
		return "", format.Damaged("a string of %d bytes has %d in the HDF5 global heap", size, len(text))
	}
	return text, nil
}

func (f *File) readCollection(address uint64) (map[int]string, error) {
	// The collection and each object start with 8 bytes and a length, padded to a multiple of 8.
	const prefixSize = 16
	padding := 8 - f.lengthSize
	prefix := f.peek("global heap", address, prefixSize)
	prefix.expect("GCOL")
	prefix.version(1, 1)
	prefix.skip(3)
	size := prefix.length()
	if prefix.err != nil {
		return nil, prefix.err
	}
	c := f.metadata.block(prefix.what, address, size)
	if _, err := f.budget.Reserve(1, len(c.data)); err != nil {
		return nil, err
	}
	c.skip(prefixSize)
	objects := map[int]string{}
	for c.left() >= prefixSize {
		index := c.u16()
		if index == 0 {
			break // The rest is free space.
		}
		c.skip(6) // the reference count
		size := c.length()
		c.skip(padding)
		objects[index] = string(c.padded(size, 8))
	}
	return objects, c.err
}
