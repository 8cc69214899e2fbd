package hdf5

import "math"

// The types of a version 1 B-tree.
const (
	groupNodes = 0
	chunkNodes = 1
)

// oldTree visits the key and the address of every entry of a version 1 B-tree.
func (w *walk) oldTree(root uint64, kind, keySize int, visit func(key *cursor, child uint64) error) error {
	f := w.file
	prefixSize := 8 + 2*f.addressSize
	for pending := []uint64{root}; len(pending) > 0; pending = pending[1:] {
		prefix := f.peek("B-tree node", pending[0], prefixSize)
		prefix.expect("TREE")
		if prefix.u8() != kind {
			prefix.damaged("is of the wrong type")
		}
		level, count := prefix.u8(), prefix.u16()
		if prefix.err != nil {
			return prefix.err
		}
		c := w.block(prefix.what, pending[0], prefixSize+count*(keySize+f.addressSize))
		c.skip(prefixSize)
		for c.left() > 0 {
			key, child := f.cursor(c.what, c.bytes(keySize)), c.address()
			if level > 0 {
				pending = append(pending, child)
			} else {
				c.fail(visit(key, child))
			}
		}
		if c.err != nil {
			return c.err
		}
	}
	return nil
}

// The types of a version 2 B-tree.
const (
	hugeObjectRecords    = 1
	linkRecords          = 5
	attributeRecords     = 8
	chunkRecords         = 10
	filteredChunkRecords = 11
)

// nodeOverhead is the signature, version, type and checksum of a version 2 node.
const nodeOverhead = 6 + checksumSize

// tree is a version 2 B-tree.
type tree struct {
	walk       *walk
	recordSize int
	// A pointer to a child holds its address, its number of records in
	// countWidth bytes, and its subtree's in totalWidths[the child's depth].
	countWidth  int
	totalWidths []int
	visit       func(record *cursor) error
}

// newTree visits every record of a version 2 B-tree.
func (w *walk) newTree(address uint64, kind int, visit func(record *cursor) error) error {
	f := w.file
	c := w.block("B-tree header", address, 18+f.addressSize+f.lengthSize+checksumSize)
	c.expect("BTHD")
	c.version(0, 0)
	if c.u8() != kind {
		c.damaged("is of the wrong type")
	}
	nodeSize, recordSize, depth := c.u32(), c.u16(), c.u16()
	c.skip(2) // when to split and merge
	root, count := c.address(), c.u16()
	c.skip(f.lengthSize) // the total of records
	c.verifyChecksum()

	t := tree{walk: w, recordSize: recordSize, visit: visit}
	if !t.measure(nodeSize, depth) {
		c.damaged("describes an impossible tree")
	}
	if c.err != nil || root == undefined {
		return c.err
	}
	return t.node(root, count, depth)
}

// measure derives the widths of the fields that are just wide enough for a full node.
func (t *tree) measure(nodeSize, depth int) (possible bool) {
	if t.recordSize == 0 || nodeSize < nodeOverhead+t.recordSize {
		return false
	}
	total := (nodeSize - nodeOverhead) / t.recordSize
	t.countWidth, t.totalWidths = widthOf(total), []int{0}
	for level := 1; level <= depth; level++ {
		pointer := t.pointerSize(level)
		records := (nodeSize - nodeOverhead - pointer) / (t.recordSize + pointer)
		if records < 1 || total >= math.MaxInt/(records+1) {
			return false
		}
		total = (records+1)*total + records
		t.totalWidths = append(t.totalWidths, widthOf(total))
	}
	return true
}

func (t *tree) pointerSize(depth int) int {
	return t.walk.file.addressSize + t.countWidth + t.totalWidths[depth-1]
}

func (t *tree) node(address uint64, count, depth int) error {
	f := t.walk.file
	signature, pointersSize := "BTLF", 0
	if depth > 0 {
		signature, pointersSize = "BTIN", (count+1)*t.pointerSize(depth)
	}
	c := t.walk.block("B-tree node", address, nodeOverhead+count*t.recordSize+pointersSize)
	c.expect(signature)
	c.version(0, 0)
	c.skip(1) // the type again
	records := f.cursor(c.what, c.bytes(count*t.recordSize))
	pointers := f.cursor(c.what, c.bytes(pointersSize))
	c.verifyChecksum()

	for c.err == nil && records.left() > 0 {
		c.fail(t.visit(f.cursor("B-tree record", records.bytes(t.recordSize))))
	}
	for c.err == nil && pointers.left() > 0 {
		child, count := pointers.address(), pointers.count(t.countWidth)
		pointers.skip(t.totalWidths[depth-1])
		c.fail(t.node(child, count, depth-1))
	}
	return c.err
}
