// Package hdf5 reads HDF5 files, as the HDF5 File Format Specification describes them.
//
// It reads old and new groups, attributes, and compact, contiguous and chunked
// datasets of integers, IEEE floats, strings, enumerations, object references
// and compounds of these, filtered by gzip, LZF, shuffle and Fletcher-32. Anything
// else is an error that names the feature and matches [errors.ErrUnsupported].
//
// Files are not trusted: checksums are verified, every size is checked against
// the file and the memory before it is allocated, and cycles are refused.
// Errors name the object; the caller adds the file's name.
package hdf5

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/facetclust/facet/internal/format"
)

const (
	signature = "\x89HDF\r\n\x1a\n"
	// A user block is this long, or longer by a power of two.
	minUserBlock = 512
	// maxSuperblock is enough bytes for the superblock of any version.
	maxSuperblock = 128
	// openForWriting is a flag of the superblock.
	openForWriting = 1 << 0
)

// File is an open HDF5 file. It is not safe for concurrent use.
type File struct {
	// data starts at the superblock, which is where addresses count from.
	data *io.SectionReader
	// addressSize and lengthSize are the widths of the two kinds of field that vary by file.
	addressSize, lengthSize int

	root    *Object
	headers map[uint64]*header
	heap    globalHeap
	budget  *format.Budget
	// metadata reads the headers and the global heap, which are cached and so read only once.
	metadata *walk
	// stored and decoded total the bytes of the arrays read so far, in the file and out of it.
	stored, decoded int64
	// ignoreChecksums lets a fuzzer reach the code behind them.
	ignoreChecksums bool
}

// Open reads the superblock, after any user block, and the root group.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := new(File)
	if err := f.open(r, size); err != nil {
		return nil, err
	}
	return f, nil
}

// Root returns the root group.
func (f *File) Root() *Object { return f.root }

// Budget returns the memory left for this file. Arrays are reserved from it as
// they are read; a caller that copies them should reserve the copies too.
func (f *File) Budget() *format.Budget { return f.budget }

// Reference identifies an object within its file.
type Reference uint64

// Resolve returns the object that ref points to.
func (f *File) Resolve(ref Reference) (*Object, error) {
	return f.object(uint64(ref), fmt.Sprintf("the object at byte %d", ref))
}

func (f *File) open(r io.ReaderAt, size int64) error {
	start, err := findSuperblock(r, size)
	if err != nil {
		return err
	}
	f.data = io.NewSectionReader(r, start, size-start)
	f.headers = map[uint64]*header{}
	f.heap = globalHeap{}
	f.budget = format.NewBudget()
	f.metadata = f.newWalk()

	root, err := f.readSuperblock()
	if err != nil {
		return err
	}
	f.root, err = f.object(root, "/")
	return err
}

func findSuperblock(r io.ReaderAt, size int64) (int64, error) {
	found := make([]byte, len(signature))
	for start := int64(0); start+int64(len(found)) < size; start = max(2*start, minUserBlock) {
		if _, err := r.ReadAt(found, start); err != nil {
			return 0, err
		}
		if string(found) == signature {
			return start, nil
		}
	}
	return 0, errors.New("not an HDF5 file: it has no HDF5 signature; check that its name matches its format")
}

// readSuperblock sets the field widths and returns the root group's address.
func (f *File) readSuperblock() (root uint64, err error) {
	c := f.peek("superblock", 0, maxSuperblock)
	c.skip(len(signature))
	version := c.version(0, 3)
	if version < 2 {
		c.skip(4) // the versions of other structures
	}
	f.addressSize, f.lengthSize = c.u8(), c.u8()
	if widths := []int{2, 4, 8}; !slices.Contains(widths, f.addressSize) || !slices.Contains(widths, f.lengthSize) {
		c.fail(unsupported("addresses of %d bytes with lengths of %d", f.addressSize, f.lengthSize))
		return 0, c.err
	}
	if version < 2 {
		c.skip(9 + 4*version) // B-tree ranks and unused flags
	} else if c.u8()&openForWriting != 0 && version == 3 {
		// Chunks that the writer has not yet saved would be read as zeros.
		c.fail(errors.New("the file is open for writing, or its writer crashed; close it, or save it again"))
	}

	base := c.address()
	c.address() // free space, or the superblock extension
	end := c.address()
	if version < 2 {
		if c.address() != undefined {
			c.fail(unsupported("storage split over several files"))
		}
		c.length() // the root's name
		root = c.address()
	} else {
		root = c.address()
		c.verifyChecksum()
	}
	if size := uint64(f.data.Size()); end > base && end-base > size {
		c.damaged("promises %d bytes where the file has %d", end-base, size)
	}
	return root, c.err
}
