package hdf5

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"

	"github.com/facetclust/facet/internal/format"
)

// undefined is the address of something that was never written, and the length of an unlimited axis.
const undefined = math.MaxUint64

// cursor decodes the little-endian fields of one structure. It keeps its first
// error and yields zeros from then on, so that a decoder need check only once.
type cursor struct {
	file *File
	// what names the structure in errors.
	what string
	data []byte
	pos  int
	err  error
}

func (f *File) cursor(what string, data []byte) *cursor {
	return &cursor{file: f, what: what, data: data}
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// damaged fails with a complaint whose subject is the structure.
func (c *cursor) damaged(complaint string, args ...any) {
	if c.err == nil {
		c.err = format.Damaged("the HDF5 %s %s", c.what, fmt.Sprintf(complaint, args...))
	}
}

func (c *cursor) left() int {
	if c.err != nil {
		return 0
	}
	return len(c.data) - c.pos
}

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > c.left() {
		c.damaged("ends early")
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos : c.pos]
}

func (c *cursor) skip(n int) { c.bytes(n) }

func (c *cursor) rest() []byte { return c.bytes(c.left()) }

// padded returns n bytes, and skips on to a multiple of align.
func (c *cursor) padded(n, align int) []byte {
	field := c.bytes(n)
	c.skip(-n & (align - 1))
	return field
}

// name reads text that ends with a zero byte and is padded to a multiple of align.
func (c *cursor) name(align int) string {
	text := untilZero(c.data[c.pos:])
	c.padded(len(text)+1, align)
	return string(text)
}

func (c *cursor) uint(width int) uint64 { return littleEndian(c.bytes(width)) }

// count reads a field that sizes something in memory.
func (c *cursor) count(width int) int {
	n := c.uint(width)
	if n > math.MaxInt {
		c.damaged("holds the impossible size %d", n)
		return 0
	}
	return int(n)
}

func (c *cursor) u8() int  { return c.count(1) }
func (c *cursor) u16() int { return c.count(2) }
func (c *cursor) u32() int { return c.count(4) }

func (c *cursor) length() int { return c.count(c.file.lengthSize) }

func (c *cursor) address() uint64 { return c.optional(c.file.addressSize) }

// optional reads a field in which all ones mean undefined.
func (c *cursor) optional(width int) uint64 {
	value := c.uint(width)
	if bits.OnesCount64(value) == 8*width {
		return undefined
	}
	return value
}

func (c *cursor) expect(signature string) {
	if string(c.bytes(len(signature))) != signature {
		c.damaged("lacks its signature")
	}
}

// version reads a version number. The result is within the bounds even on failure.
func (c *cursor) version(oldest, newest int) int {
	version := c.u8()
	if version < oldest || version > newest {
		c.fail(unsupported("version %d of the %s", version, c.what))
		return oldest
	}
	return version
}

// verifyChecksum reads the checksum of everything before it.
func (c *cursor) verifyChecksum() {
	c.compareChecksums(lookup3(c.data[:c.pos]), uint32(c.uint(checksumSize)))
}

func (c *cursor) compareChecksums(computed, stored uint32) {
	if computed != stored && !c.file.ignoreChecksums {
		c.damaged("fails its checksum")
	}
}

func littleEndian(field []byte) uint64 {
	var value uint64
	for i, b := range field {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func untilZero(text []byte) []byte {
	text, _, _ = bytes.Cut(text, []byte{0})
	return text
}

// widthOf returns the bytes in a field that must hold values up to limit.
func widthOf(limit int) int { return (bits.Len(uint(limit)) + 7) / 8 }

func log2(n int) int { return bits.Len(uint(n)) - 1 }

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

func ceilDiv(n, d int) int { return n/d + min(n%d, 1) }
