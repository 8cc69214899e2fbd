package hdf5

import "github.com/facetclust/facet/internal/format"

// walk reads the blocks of a linked structure, such as a tree. In a sound file
// they do not overlap, so a walk that meets a block twice, or reads more than
// the file holds, is refused. That bounds the time and memory of every traversal.
type walk struct {
	file *File
	seen map[uint64]bool
	left int64
}

func (f *File) newWalk() *walk {
	return &walk{file: f, seen: map[uint64]bool{}, left: f.data.Size()}
}

// claim accounts for a block without reading it.
func (w *walk) claim(what string, address uint64, size int) error {
	if err := w.file.checkExtent(what, address, size); err != nil {
		return err
	}
	if w.seen[address] {
		return format.Damaged("the HDF5 %s at byte %d is reached twice, as in a cycle", what, address)
	}
	if int64(size) > w.left {
		return format.Damaged("the HDF5 %s at byte %d overlaps others", what, address)
	}
	w.seen[address] = true
	w.left -= int64(size)
	return nil
}

// block claims and reads a block.
func (w *walk) block(what string, address uint64, size int) *cursor {
	if err := w.claim(what, address, size); err != nil {
		return &cursor{file: w.file, err: err}
	}
	return w.file.read(what, address, size)
}

// peek reads up to size bytes: the start of a structure whose length is not yet known.
func (f *File) peek(what string, address uint64, size int) *cursor {
	if end := uint64(f.data.Size()); address < end {
		size = int(min(uint64(size), end-address))
	}
	return f.read(what, address, size)
}

func (f *File) read(what string, address uint64, size int) *cursor {
	c := f.cursor(what, nil)
	if c.err = f.checkExtent(what, address, size); c.err != nil || size == 0 {
		return c
	}
	if _, c.err = f.budget.Reserve(1, size); c.err != nil {
		return c
	}
	// Blocks are short-lived or small, so each need only fit.
	f.budget.Release(size)
	c.data = make([]byte, size)
	_, c.err = f.data.ReadAt(c.data, int64(address))
	return c
}

func (f *File) checkExtent(what string, address uint64, size int) error {
	if end := uint64(f.data.Size()); size < 0 || address > end || uint64(size) > end-address {
		return format.Damaged("the HDF5 %s at byte %d runs past the end", what, address)
	}
	return nil
}
