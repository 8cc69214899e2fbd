package hdf5

import "github.com/facetclust/facet/internal/format"

const (
	// maxUnstored bounds the bytes that a file may describe without storing
	// them: elements that were never written, and the padding of chunks.
	maxUnstored = 128 << 20
	// runSize is how much of a contiguous dataset is read at once.
	runSize = 1 << 20
)

// The classes of layout.
const (
	compactLayout = iota
	contiguousLayout
	chunkedLayout
	virtualLayout
)

// visitRun receives the bytes of consecutive elements, and the index of the first.
type visitRun func(start int, run []byte) error

// storage is where an array's elements are. By the time that one exists, the
// file is known to be large enough for them.
type storage struct {
	// each visits all of the elements that were written.
	each func(visitRun) error
	// fill is the value of the others. It is nil if there are none.
	fill []byte
}

func (o *Object) storage(a *Array) (storage, error) {
	if o.header.has(externalMessage) {
		return storage{}, unsupported("data stored in external files")
	}
	c := o.header.open(o.file, layoutMessage, "data layout")
	version := c.version(1, 5)
	if version < 3 {
		return o.oldStorage(a, c)
	}
	switch class := c.u8(); class {
	case compactLayout:
		data := c.bytes(c.u16())
		if c.err != nil {
			return storage{}, c.err
		}
		return a.inline(data)
	case contiguousLayout:
		address := c.address()
		c.fail(format.CheckStored(int64(c.length()), a.stride, a.Shape...))
		return o.contiguous(a, c, address)
	case chunkedLayout:
		return o.chunked(a, c, readChunkLayout(c, version))
	case virtualLayout:
		return storage{}, unsupported("a virtual dataset")
	default:
		return storage{}, unsupported("layout class %d", class)
	}
}

// oldStorage reads the layouts that were written before HDF5 1.6.3.
func (o *Object) oldStorage(a *Array, c *cursor) (storage, error) {
	rank, class := c.u8(), c.u8()
	c.skip(5)
	switch class {
	case contiguousLayout:
		return o.contiguous(a, c, c.address())
	case chunkedLayout:
		return o.chunked(a, c, chunkLayout{address: c.address(), shape: readChunkShape(c, rank, 4)})
	default:
		c.skip(4 * rank)
		data := c.bytes(c.u32())
		if c.err != nil {
			return storage{}, c.err
		}
		return a.inline(data)
	}
}

// inline is the storage of elements that are in a header message.
func (a *Array) inline(data []byte) (storage, error) {
	each := func(visit visitRun) error { return visit(0, data[:a.count*a.stride]) }
	return storage{each: each}, format.CheckStored(int64(len(data)), a.stride, a.Shape...)
}

func (o *Object) contiguous(a *Array, layout *cursor, address uint64) (storage, error) {
	f := o.file
	if layout.err != nil {
		return storage{}, layout.err
	}
	if address == undefined {
		fill, err := o.fillValue(a, 0)
		return storage{each: func(visitRun) error { return nil }, fill: fill}, err
	}
	if err := format.CheckStored(f.data.Size(), a.stride, a.Shape...); err != nil {
		return storage{}, err
	}
	size := a.count * a.stride
	if err := f.checkExtent("dataset", address, size); err != nil {
		return storage{}, err
	}
	each := func(visit visitRun) error {
		step := min(max(runSize/a.stride, 1), a.count)
		buffer := make([]byte, step*a.stride)
		for start := 0; start < a.count; start += step {
			run := buffer[:min(step, a.count-start)*a.stride]
			if _, err := f.data.ReadAt(run, int64(address)+int64(start*a.stride)); err != nil {
				return err
			}
			if err := visit(start, run); err != nil {
				return err
			}
		}
		return nil
	}
	return storage{each: each}, f.account(size, size)
}

// fillValue returns the value of the elements that were not written, or nil if all were.
func (o *Object) fillValue(a *Array, written int) ([]byte, error) {
	unwritten := a.count - written
	if unwritten <= 0 {
		return nil, nil
	}
	// An element may be read as a number of 8 bytes, however narrow it is stored.
	size := max(a.stride, 8)
	if unwritten > max(written, maxUnstored/size) {
		return nil, format.Damaged("the header promises %d values where the file holds %d", a.count, written)
	}
	if err := o.file.account(0, unwritten*size); err != nil {
		return nil, err
	}
	c := o.openFillValue()
	var fill []byte
	if c.left() > 0 {
		fill = c.bytes(c.u32())
	}
	if len(fill) == 0 {
		fill = make([]byte, a.stride)
	}
	if len(fill) != a.stride {
		c.damaged("is of the wrong size")
	}
	return fill, c.err
}

// openFillValue returns a cursor on the size and bytes of the fill value. It is empty if none is set.
func (o *Object) openFillValue() *cursor {
	const what, hasValue = "fill value", 1 << 5
	switch {
	case o.header.has(fillMessage):
		c := o.header.open(o.file, fillMessage, what)
		var defined bool
		if c.version(1, 3) < 3 {
			c.skip(2) // when to allocate and to fill
			defined = c.u8() != 0
		} else {
			defined = c.u8()&hasValue != 0
		}
		if !defined {
			c.rest()
		}
		return c
	case o.header.has(oldFillMessage):
		return o.header.open(o.file, oldFillMessage, what)
	default:
		return o.file.cursor(what, nil)
	}
}

// account adds to the totals an array that is about to be read, and refuses a
// decompression bomb. It judges totals and not arrays, because a bomb may come
// in many parts, while a sparse matrix of ones has one part that looks like a bomb.
func (f *File) account(stored, decoded int) error {
	// Arrays may share their bytes, which then count only once.
	f.stored = min(f.stored+int64(stored), f.data.Size())
	if f.decoded += int64(decoded); f.decoded <= maxUnstored {
		return nil
	}
	return f.budget.CheckInflation(f.stored, f.decoded)
}
