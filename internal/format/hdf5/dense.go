package hdf5

// denseKind describes links or attributes. A few of either are messages in the
// object's header; many are "dense": in a fractal heap, listed by a B-tree.
type denseKind struct {
	what                 string
	message, infoMessage int
	// orderSize is the width of the creation order in the info message.
	orderSize int
	// treeType is the type of the B-tree, whose records hold a heap ID at idOffset.
	treeType, idOffset, idSize int
}

var (
	denseLinks = denseKind{
		what: "link", message: linkMessage, infoMessage: linkInfoMessage,
		orderSize: 8, treeType: linkRecords, idOffset: 4, idSize: 7,
	}
	denseAttributes = denseKind{
		what: "attribute", message: attributeMessage, infoMessage: attributeInfoMessage,
		orderSize: 2, treeType: attributeRecords, idOffset: 0, idSize: 8,
	}
)

// eachMessage decodes all of the object's links or attributes, wherever they are kept.
func (o *Object) eachMessage(kind denseKind, decode func(*cursor)) error {
	visit := func(m message) error {
		if m.flags&messageShared != 0 {
			return errSharedHeap
		}
		c := o.file.cursor(kind.what, m.data)
		decode(c)
		return c.err
	}
	for _, m := range o.header.messages[kind.message] {
		if err := visit(m); err != nil {
			return err
		}
	}
	if !o.header.has(kind.infoMessage) {
		return nil
	}
	return o.eachDenseMessage(kind, visit)
}

func (o *Object) eachDenseMessage(kind denseKind, visit func(message) error) error {
	const tracksOrder = 1 << 0
	c := o.header.open(o.file, kind.infoMessage, kind.what+" index")
	c.version(0, 0)
	if c.u8()&tracksOrder != 0 {
		c.skip(kind.orderSize)
	}
	heapAddress, tree := c.address(), c.address()
	if c.err != nil || heapAddress == undefined {
		return c.err
	}
	w := o.file.newWalk()
	heap, err := w.fractalHeap(heapAddress)
	if err != nil {
		return err
	}
	return w.newTree(tree, kind.treeType, func(record *cursor) error {
		record.skip(kind.idOffset)
		id := record.bytes(kind.idSize)
		if kind.treeType == attributeRecords && record.u8()&messageShared != 0 {
			return errSharedHeap
		}
		if record.err != nil {
			return record.err
		}
		data, err := heap.object(id)
		if err != nil {
			return err
		}
		return visit(message{data: data})
	})
}
