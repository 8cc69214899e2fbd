package hdf5

import (
	"errors"

	"github.com/facetclust/facet/internal/format"
)

// The kinds of link. Any other leads out of the file.
const (
	hardLink = 0
	softLink = 1
)

type link struct {
	kind    int
	address uint64
	target  string
}

func (o *Object) links() (map[string]link, error) {
	if o.header.links != nil {
		return o.header.links, nil
	}
	read := o.readLinkMessages
	switch {
	case !o.IsGroup():
		return nil, errors.New("not a group")
	case o.header.has(symbolTableMessage):
		read = o.readSymbolTable
	}
	links := map[string]link{}
	if err := read(links); err != nil {
		return nil, err
	}
	o.header.links = links
	return links, nil
}

// readLinkMessages reads a new-style group.
func (o *Object) readLinkMessages(links map[string]link) error {
	const (
		hasOrder   = 1 << 2
		hasKind    = 1 << 3
		hasCharset = 1 << 4
	)
	return o.eachMessage(denseLinks, func(c *cursor) {
		c.version(1, 1)
		flags := c.u8()
		var l link
		if flags&hasKind != 0 {
			l.kind = c.u8()
		}
		if flags&hasOrder != 0 {
			c.skip(8)
		}
		if flags&hasCharset != 0 {
			c.skip(1)
		}
		name := c.bytes(c.count(1 << (flags & 3)))
		if l.kind == hardLink {
			l.address = c.address()
		} else {
			l.target = string(c.bytes(c.u16()))
		}
		links[string(name)] = l
	})
}

// readSymbolTable reads an old-style group: a B-tree of entries whose names are in a local heap.
func (o *Object) readSymbolTable(links map[string]link) error {
	f := o.file
	c := o.header.open(f, symbolTableMessage, "symbol table")
	tree, heap := c.address(), c.address()
	if c.err != nil {
		return c.err
	}
	w := f.newWalk()
	names, err := w.localHeap(heap)
	if err != nil {
		return err
	}
	return w.oldTree(tree, groupNodes, f.lengthSize, func(_ *cursor, node uint64) error {
		return w.symbolNode(node, names, links)
	})
}

func (w *walk) symbolNode(address uint64, names *localHeap, links map[string]link) error {
	const (
		prefixSize     = 8
		scratchSize    = 16
		cachesSoftLink = 2
	)
	f := w.file
	prefix := f.peek("symbol table node", address, prefixSize)
	prefix.expect("SNOD")
	prefix.version(1, 1)
	prefix.skip(1)
	count := prefix.u16()
	if prefix.err != nil {
		return prefix.err
	}
	c := w.block(prefix.what, address, prefixSize+count*(f.lengthSize+f.addressSize+8+scratchSize))
	c.skip(prefixSize)
	for c.left() > 0 {
		name := names.text(c, c.length())
		l := link{kind: hardLink, address: c.address()}
		cached := c.u32()
		c.skip(4)
		if scratch := f.cursor(c.what, c.bytes(scratchSize)); cached == cachesSoftLink {
			l = link{kind: softLink, target: names.text(c, scratch.u32())}
		}
		links[name] = l
	}
	return c.err
}

// localHeap holds the names of an old-style group.
type localHeap struct {
	data []byte
	// taken counts the bytes handed out, to notice names that overlap.
	taken int
}

func (w *walk) localHeap(address uint64) (*localHeap, error) {
	f := w.file
	c := w.block("local heap", address, 8+2*f.lengthSize+f.addressSize)
	c.expect("HEAP")
	c.version(0, 0)
	c.skip(3)
	size := c.length()
	c.skip(f.lengthSize) // the free list
	start := c.address()
	if c.err != nil {
		return nil, c.err
	}
	c = w.block(c.what, start, size)
	return &localHeap{data: c.data}, c.err
}

// text returns the name at an offset that was read from c, and fails c if there is none.
func (h *localHeap) text(c *cursor, offset int) string {
	if offset >= len(h.data) || h.taken > len(h.data) {
		c.fail(format.Damaged("a name in an HDF5 group lies outside its heap or overlaps another"))
		return ""
	}
	text := untilZero(h.data[offset:])
	h.taken += len(text)
	return string(text)
}
