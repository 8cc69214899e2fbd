package hdf5

import "math/bits"

// entryArray is what the fixed and the extensible array share: blocks of
// numbered entries, the long ones cut into pages that are written on demand.
type entryArray struct {
	walk *walk
	what string
	// entrySize is in bytes, pageLength in entries.
	entrySize, pageLength int
	visit                 func(index int, entry *cursor) error
}

// maxIndexBits bounds the lengths in an array's header, so that sizes cannot overflow.
const maxIndexBits = bits.UintSize - 16

// open reads a block whose fields after the common prefix take size bytes.
func (a *entryArray) open(signature string, address uint64, size int) *cursor {
	c := a.walk.block(a.what, address, 6+size+checksumSize)
	c.expect(signature)
	c.version(0, 0)
	c.skip(1) // whether the chunks are filtered
	return c
}

// finish reads the entries that end a block, numbered from first, and its checksum.
func (a *entryArray) finish(c *cursor, first int) error {
	entries := c.bytes(c.left() - checksumSize)
	c.verifyChecksum()
	a.visitAll(c, entries, first)
	return c.err
}

func (a *entryArray) visitAll(c *cursor, entries []byte, first int) {
	for i := 0; c.err == nil && i*a.entrySize < len(entries); i++ {
		c.fail(a.visit(first+i, c.file.cursor(a.what, entries[i*a.entrySize:][:a.entrySize])))
	}
}

// pages returns the number of pages in a block of count entries, or 0 if it is not paged.
func (a *entryArray) pages(count int) int {
	if count <= a.pageLength {
		return 0
	}
	return ceilDiv(count, a.pageLength)
}

// readPages reads count entries, numbered from first, from the pages at
// address. The bitmap says, from firstBit on, which pages were written.
func (a *entryArray) readPages(address uint64, first, count int, bitmap []byte, firstBit int) error {
	for page := range a.pages(count) {
		skipped := page * a.pageLength
		size := min(a.pageLength, count-skipped)*a.entrySize + checksumSize
		if bit := firstBit + page; bitmap[bit/8]&(0x80>>(bit%8)) != 0 {
			if err := a.finish(a.walk.block(a.what, address, size), first+skipped); err != nil {
				return err
			}
		}
		address += uint64(size)
	}
	return nil
}

// fixedArray visits the entries of the index of a dataset that has no unlimited axis.
func (w *walk) fixedArray(address uint64, visit func(index int, entry *cursor) error) error {
	f := w.file
	a := entryArray{walk: w, what: "fixed array", visit: visit}
	c := a.open("FAHD", address, 2+f.lengthSize+f.addressSize)
	entrySize, pageBits, count, block := c.u8(), c.u8(), c.length(), c.address()
	c.verifyChecksum()
	if entrySize == 0 || max(pageBits, log2(count)) > maxIndexBits {
		c.damaged("has an impossible size")
	}
	if c.err != nil || block == undefined {
		return c.err
	}
	a.entrySize, a.pageLength = entrySize, 1<<pageBits

	if a.pages(count) == 0 {
		c = a.open("FADB", block, f.addressSize+count*entrySize)
		c.address() // the header
		return a.finish(c, 0)
	}
	bitmapSize := ceilDiv(a.pages(count), 8)
	c = a.open("FADB", block, f.addressSize+bitmapSize)
	c.address() // the header
	bitmap := c.bytes(bitmapSize)
	if c.verifyChecksum(); c.err != nil {
		return c.err
	}
	return a.readPages(block+uint64(c.pos), 0, count, bitmap, 0)
}

// extensibleArray is the index of a dataset that has one unlimited axis. Its
// first entries are in the index block. The rest are in data blocks, in tiers
// that double by turns the length of a block and the number of blocks.
type extensibleArray struct {
	entryArray
	// prefixSize is the bytes, at the start of each block, that point back to the array.
	prefixSize int
}

func (w *walk) extensibleArray(address uint64, visit func(index int, entry *cursor) error) error {
	f := w.file
	a := extensibleArray{entryArray: entryArray{walk: w, what: "extensible array", visit: visit}}
	c := a.open("EAHD", address, 6+6*f.lengthSize+f.addressSize)
	entrySize, indexBits, inline, minLength, minBlocks, pageBits := c.u8(), c.u8(), c.u8(), c.u8(), c.u8(), c.u8()
	c.skip(6 * f.lengthSize) // statistics
	indexBlock := c.address()
	c.verifyChecksum()
	// The index block points to the data blocks of the near tiers, and to a secondary block for each other tier.
	tiers, nearTiers := 1+indexBits-log2(minLength), 2*log2(minBlocks)
	if entrySize == 0 || max(indexBits, pageBits) > maxIndexBits ||
		!isPowerOfTwo(minLength) || !isPowerOfTwo(minBlocks) || nearTiers > tiers {
		c.damaged("has an impossible size")
	}
	if c.err != nil || indexBlock == undefined {
		return c.err
	}
	a.entrySize, a.pageLength, a.prefixSize = entrySize, 1<<pageBits, f.addressSize+ceilDiv(indexBits, 8)

	pointersSize := (2*(minBlocks-1) + tiers - nearTiers) * f.addressSize
	c = a.open("EAIB", indexBlock, f.addressSize+inline*entrySize+pointersSize)
	c.address() // the header
	entries, pointers := c.bytes(inline*entrySize), f.cursor(a.what, c.bytes(pointersSize))
	c.verifyChecksum()
	a.visitAll(c, entries, 0)

	next := tier{first: inline}
	for i := 0; i < tiers && c.err == nil; i++ {
		next.blocks, next.length = 1<<(i/2), minLength<<((i+1)/2)
		if i < nearTiers {
			c.fail(a.readDataBlocks(next, pointers, nil))
		} else if secondary := pointers.address(); secondary != undefined {
			c.fail(a.readSecondaryBlock(next, secondary))
		}
		next.first += next.blocks * next.length
	}
	return c.err
}

// tier is a number of data blocks of one length, whose entries count from first.
type tier struct {
	first, blocks, length int
}

func (a *extensibleArray) readSecondaryBlock(t tier, address uint64) error {
	f := a.walk.file
	bitmapSize, pointersSize := t.blocks*ceilDiv(a.pages(t.length), 8), t.blocks*f.addressSize
	c := a.open("EASB", address, a.prefixSize+bitmapSize+pointersSize)
	c.skip(a.prefixSize)
	bitmap, pointers := c.bytes(bitmapSize), f.cursor(a.what, c.bytes(pointersSize))
	if c.verifyChecksum(); c.err != nil {
		return c.err
	}
	return a.readDataBlocks(t, pointers, bitmap)
}

func (a *extensibleArray) readDataBlocks(t tier, pointers *cursor, bitmap []byte) error {
	pages := a.pages(t.length)
	for i := 0; i < t.blocks && pointers.err == nil; i++ {
		address, first := pointers.address(), t.first+i*t.length
		switch {
		case address == undefined:
		case pages == 0:
			c := a.open("EADB", address, a.prefixSize+t.length*a.entrySize)
			c.skip(a.prefixSize)
			pointers.fail(a.finish(c, first))
		case bitmap == nil:
			pointers.damaged("has pages but no map of them")
		default:
			c := a.open("EADB", address, a.prefixSize)
			c.skip(a.prefixSize)
			c.verifyChecksum()
			pointers.fail(c.err)
			pointers.fail(a.readPages(address+uint64(c.pos), first, t.length, bitmap, i*pages))
		}
	}
	return pointers.err
}
