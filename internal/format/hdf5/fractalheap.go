package hdf5

import (
	"math/bits"
	"sort"
)

// fractalHeap holds the links or attributes of an object that has many.
type fractalHeap struct {
	walk *walk
	// The heap is a table, width blocks a row, whose blocks double in size from
	// the third row on. A block larger than maxDirect is itself such a table.
	width, startSize, maxDirect int
	// offsetWidth and sizeWidth are the widths of the fields of a heap ID.
	offsetWidth, sizeWidth int
	checksummed            bool
	// blocks is in order of offset.
	blocks []heapBlock
	// unclaimed counts the bytes of blocks not yet handed out, to notice objects that overlap.
	unclaimed int
	// huge locates the objects that are too large for a block.
	huge map[uint64]extent
}

type heapBlock struct {
	offset int
	data   []byte
}

type extent struct {
	address uint64
	size    int
}

// fractalHeap reads a whole heap, since its user wants every object in it.
func (w *walk) fractalHeap(address uint64) (*fractalHeap, error) {
	const checksumsBlocks = 1 << 1
	f := w.file
	h := &fractalHeap{walk: w, huge: map[uint64]extent{}}
	c := w.block("fractal heap", address, 22+12*f.lengthSize+3*f.addressSize+checksumSize)
	c.expect("FRHP")
	c.version(0, 0)
	c.skip(2) // the length of an ID
	if c.u16() != 0 {
		c.fail(unsupported("a compressed group"))
	}
	h.checksummed = c.u8()&checksumsBlocks != 0
	maxObject := c.u32()
	c.skip(f.lengthSize) // the next huge ID
	hugeTree := c.address()
	c.skip(9*f.lengthSize + f.addressSize) // free space and statistics
	h.width, h.startSize, h.maxDirect = c.u16(), c.length(), c.length()
	offsetBits := c.u16()
	c.skip(2) // the root's first number of rows
	root, rows := c.address(), c.u16()
	c.verifyChecksum()

	if !isPowerOfTwo(h.width) || !isPowerOfTwo(h.startSize) || !isPowerOfTwo(h.maxDirect) ||
		h.startSize > h.maxDirect || offsetBits > 64 || log2(h.startSize)+log2(h.width)+rows >= bits.UintSize {
		c.damaged("describes an impossible table")
	}
	if c.err != nil {
		return nil, c.err
	}
	h.offsetWidth = ceilDiv(offsetBits, 8)
	h.sizeWidth = min(widthOf(h.maxDirect-1), widthOf(maxObject))

	if hugeTree != undefined {
		c.fail(w.newTree(hugeTree, hugeObjectRecords, h.addHuge))
	}
	switch {
	case root == undefined:
	case rows == 0:
		c.fail(h.readDirect(root, 0, h.startSize))
	default:
		c.fail(h.readIndirect(root, 0, rows))
	}
	return h, c.err
}

func (h *fractalHeap) addHuge(record *cursor) error {
	where := extent{record.address(), record.length()}
	h.huge[record.uint(record.file.lengthSize)] = where
	return record.err
}

// open reads a block up to the end of the prefix that both kinds share.
func (h *fractalHeap) open(signature string, address uint64, offset, size int) *cursor {
	c := h.walk.block("fractal heap block", address, size)
	c.expect(signature)
	c.version(0, 0)
	c.address() // the heap's header
	if c.count(h.offsetWidth) != offset {
		c.damaged("is out of place")
	}
	return c
}

func (h *fractalHeap) readDirect(address uint64, offset, size int) error {
	c := h.open("FHDB", address, offset, size)
	if h.checksummed {
		// This checksum covers the whole block, with zeros in its own place.
		field := c.bytes(checksumSize)
		stored := uint32(littleEndian(field))
		clear(field)
		c.compareChecksums(lookup3(c.data), stored)
	}
	h.blocks = append(h.blocks, heapBlock{offset, c.data})
	h.unclaimed += size
	return c.err
}

func (h *fractalHeap) readIndirect(address uint64, offset, rows int) error {
	f := h.walk.file
	tableSize := rows * h.width * f.addressSize
	c := h.open("FHIB", address, offset, 5+f.addressSize+h.offsetWidth+tableSize+checksumSize)
	table := f.cursor(c.what, c.bytes(tableSize))
	c.verifyChecksum()
	for i := 0; c.err == nil && table.left() > 0; i++ {
		size := h.startSize << max(i/h.width-1, 0)
		switch child := table.address(); {
		case child == undefined:
		case size <= h.maxDirect:
			c.fail(h.readDirect(child, offset, size))
		default:
			c.fail(h.readIndirect(child, offset, log2(size/h.startSize/h.width)+1))
		}
		offset += size
	}
	return c.err
}

// object returns the bytes that a heap ID stands for.
func (h *fractalHeap) object(id []byte) ([]byte, error) {
	const managed, huge = 0, 1
	c := h.walk.file.cursor("heap ID", id)
	switch kind := c.u8() >> 4; kind {
	case managed:
		data := h.managedObject(c)
		return data, c.err
	case huge:
		where := h.hugeExtent(c)
		if c.err == nil {
			c = h.walk.block("heap object", where.address, where.size)
		}
		return c.data, c.err
	default:
		return nil, unsupported("heap IDs of type %d", kind)
	}
}

func (h *fractalHeap) managedObject(id *cursor) []byte {
	offset, size := id.count(h.offsetWidth), id.count(h.sizeWidth)
	i := sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].offset > offset }) - 1
	if i < 0 || size > h.unclaimed || offset-h.blocks[i].offset > len(h.blocks[i].data)-size {
		id.damaged("points outside its heap")
		return nil
	}
	h.unclaimed -= size
	return h.blocks[i].data[offset-h.blocks[i].offset:][:size]
}

func (h *fractalHeap) hugeExtent(id *cursor) extent {
	if f := h.walk.file; id.left() >= f.addressSize+f.lengthSize {
		return extent{id.address(), id.length()}
	}
	where, ok := h.huge[littleEndian(id.rest())]
	if !ok {
		id.damaged("points outside its heap")
	}
	return where
}
