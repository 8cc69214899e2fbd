package hdf5

// The types of header message that are read.
const (
	dataspaceMessage     = 0x01
	linkInfoMessage      = 0x02
	datatypeMessage      = 0x03
	oldFillMessage       = 0x04
	fillMessage          = 0x05
	linkMessage          = 0x06
	externalMessage      = 0x07
	layoutMessage        = 0x08
	filterMessage        = 0x0b
	attributeMessage     = 0x0c
	continuationMessage  = 0x10
	symbolTableMessage   = 0x11
	attributeInfoMessage = 0x15
	lastKnownMessage     = 0x18
)

// The flags of a message.
const (
	messageShared    = 1 << 1
	messageEssential = 1 << 7
)

// The flags of a version 2 header.
const (
	headerTracksOrder    = 1 << 2
	headerHasPhaseChange = 1 << 4
	headerHasTimes       = 1 << 5
)

const (
	headerSignature = "OHDR"
	// maxHeaderPrefix is enough bytes for all that precedes the first message.
	maxHeaderPrefix = 34
)

type message struct {
	flags int
	data  []byte
}

// header is all that the file says about one object, however it is reached.
type header struct {
	version, flags int
	messages       map[int][]message
	err            error
	// links and attributes are nil until they are first asked for.
	links      map[string]link
	attributes map[string]attribute
}

func (h *header) has(kind int) bool { return len(h.messages[kind]) > 0 }

func (f *File) header(address uint64) (*header, error) {
	h, ok := f.headers[address]
	if !ok {
		h = &header{messages: map[int][]message{}}
		h.err = h.read(f, address)
		f.headers[address] = h
	}
	return h, h.err
}

func (h *header) read(f *File, address uint64) error {
	prefix := f.peek("object header", address, maxHeaderPrefix)
	size := h.readPrefix(prefix)
	if prefix.err != nil {
		return prefix.err
	}
	first := f.metadata.block(prefix.what, address, prefix.pos+size)
	first.skip(prefix.pos)
	if err := h.readMessages(first); err != nil {
		return err
	}
	for i := 0; i < len(h.messages[continuationMessage]); i++ { //nolint:intrange // Each block may add continuations.
		c := f.cursor("header continuation", h.messages[continuationMessage][i].data)
		address, size := c.address(), c.length()
		if c.err != nil {
			return c.err
		}
		block := f.metadata.block(c.what, address, size)
		if h.version == 2 {
			block.expect("OCHK")
		}
		if err := h.readMessages(block); err != nil {
			return err
		}
	}
	return nil
}

// readPrefix returns the size of the rest of the first block.
func (h *header) readPrefix(c *cursor) int {
	if c.left() > 0 && c.data[0] == 1 {
		h.version = c.u8()
		c.skip(7) // the counts of messages and of links
		size := c.u32()
		c.skip(4)
		return size
	}
	c.expect(headerSignature)
	h.version, h.flags = c.version(2, 2), c.u8()
	if h.flags&headerHasTimes != 0 {
		c.skip(16)
	}
	if h.flags&headerHasPhaseChange != 0 {
		c.skip(4)
	}
	return c.count(1<<(h.flags&3)) + checksumSize
}

func (h *header) readMessages(block *cursor) error {
	typeWidth, padding, trailer := 2, 3, 0
	if h.version == 2 {
		typeWidth, padding, trailer = 1, 0, checksumSize
		if h.flags&headerTracksOrder != 0 {
			padding = 2
		}
	}
	c := block.file.cursor(block.what, block.bytes(block.left()-trailer))
	if h.version == 2 {
		block.verifyChecksum()
	}
	c.fail(block.err)
	// A block may end with a gap too small for a message.
	for c.left() >= typeWidth+3+padding {
		kind, size, flags := c.count(typeWidth), c.u16(), c.u8()
		c.skip(padding)
		h.messages[kind] = append(h.messages[kind], message{flags, c.bytes(size)})
		if kind > lastKnownMessage && flags&messageEssential != 0 {
			c.fail(unsupported("header message type %d", kind))
		}
	}
	return c.err
}

// open returns a cursor on the header's message of the given type, which must be there.
func (h *header) open(f *File, kind int, what string) *cursor {
	if !h.has(kind) {
		c := f.cursor(what, nil)
		c.damaged("is missing")
		return c
	}
	m := h.messages[kind][0]
	if m.flags&messageShared != 0 {
		return f.openShared(kind, what, m.data)
	}
	return f.cursor(what, m.data)
}

// openShared follows a pointer to a message in another header, as a named datatype is used.
func (f *File) openShared(kind int, what string, pointer []byte) *cursor {
	const inSharedHeap = 1
	c := f.cursor(what, pointer)
	version, location := c.version(1, 3), c.u8()
	switch {
	case version == 1:
		c.skip(6 + f.lengthSize)
	case version == 3 && location == inSharedHeap:
		c.fail(errSharedHeap)
	}
	address := c.address()
	if c.err != nil {
		return c
	}
	owner, err := f.header(address)
	if c.fail(err); err != nil {
		return c
	}
	if !owner.has(kind) || owner.messages[kind][0].flags&messageShared != 0 {
		c.damaged("is shared with an object that lacks it")
		return c
	}
	return owner.open(f, kind, what)
}

var errSharedHeap = unsupported("the table of shared header messages")
