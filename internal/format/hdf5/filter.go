package hdf5

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/facetclust/facet/internal/format"
)

// The filters that are read, by their registered numbers.
const (
	gzipFilter     = 1
	shuffleFilter  = 2
	fletcherFilter = 3
	lzfFilter      = 32000
)

// otherFilters names the common filters that are not read.
var otherFilters = map[int]string{
	4: "szip", 5: "n-bit", 6: "scale-offset", 305: "LZO", 307: "bzip2", 32001: "Blosc",
	32004: "LZ4", 32008: "bitshuffle", 32013: "ZFP", 32015: "Zstandard", 32026: "Blosc2",
}

// maxFilters is the number of bits in a chunk's mask of skipped filters.
const maxFilters = 32

type filter struct {
	id int
	// parameter is the first of the filter's values: for shuffle, the size of an element.
	parameter int
}

// filters returns a dataset's filters, in the order that they were applied.
func (o *Object) filters() ([]filter, error) {
	const firstUnreserved = 256
	if !o.header.has(filterMessage) {
		return nil, nil
	}
	c := o.header.open(o.file, filterMessage, "filter pipeline")
	version, count, align := c.version(1, 2), c.u8(), 1
	if version == 1 {
		c.skip(6)
		align = 8
	}
	if count > maxFilters {
		c.damaged("has %d filters", count)
	}
	filters := make([]filter, count)
	for i := range filters {
		id, nameSize := c.u16(), 0
		if version == 1 || id >= firstUnreserved {
			nameSize = c.u16()
		}
		c.skip(2) // whether it is optional
		values := c.u16()
		c.padded(nameSize, align)
		filters[i] = filter{id, o.file.cursor(c.what, c.padded(4*values, align)).u32()}
	}
	return filters, c.err
}

// maxInflation returns the most bytes that one stored byte of a chunk can
// yield, or an error if the chunk went through a filter that is not read.
func maxInflation(filters []filter, skipped uint32) (int64, error) {
	inflation := int64(1)
	for i, f := range filters {
		switch {
		case skipped&(1<<i) != 0, f.id == shuffleFilter, f.id == fletcherFilter:
		case f.id != gzipFilter && f.id != lzfFilter:
			name, ok := otherFilters[f.id]
			if !ok {
				name = fmt.Sprint("number ", f.id)
			}
			return 0, unsupported("the %s filter (gzip and LZF are read)", name)
		case inflation > 1:
			return 0, unsupported("data compressed twice")
		default:
			inflation = format.MaxInflation
		}
	}
	return inflation, nil
}

// pipeline undoes the filters of one chunk after another, reusing its buffers.
type pipeline struct {
	file    *File
	filters []filter
	// size is the bytes of an unfiltered chunk.
	size        int
	data, spare []byte
	inflater    io.ReadCloser
}

// read returns a chunk's elements, which are valid until the next call.
func (p *pipeline) read(k chunk) ([]byte, error) {
	p.data = resize(p.data, k.size)
	if _, err := p.file.data.ReadAt(p.data, int64(k.address)); err != nil {
		return nil, err
	}
	for i, f := range slices.Backward(p.filters) {
		if k.skipped&(1<<i) != 0 {
			continue
		}
		if err := p.undo(f); err != nil {
			return nil, format.Damaged("the chunk at byte %d: %w", k.address, err)
		}
	}
	if len(p.data) != p.size {
		return nil, format.Damaged("the chunk at byte %d yields %d bytes, not %d", k.address, len(p.data), p.size)
	}
	return p.data, nil
}

var errChunkTooLong = errors.New("it expands past its stated size")

func (p *pipeline) undo(f filter) (err error) {
	if f.id == fletcherFilter {
		end := len(p.data) - checksumSize
		if end < 0 || uint64(fletcher32(p.data[:end])) != littleEndian(p.data[end:]) {
			return errors.New("it fails its Fletcher-32 checksum")
		}
		p.data = p.data[:end]
		return nil
	}
	// A checksum may have been added before the chunk was compressed.
	limit := p.size + checksumSize
	var result []byte
	switch f.id {
	case shuffleFilter:
		result, err = unshuffle(resize(p.spare, len(p.data)), p.data, f.parameter)
	case gzipFilter:
		result, err = p.inflate(resize(p.spare, limit+1), p.data)
	case lzfFilter:
		result, err = decodeLZF(resize(p.spare, limit), p.data)
	}
	p.data, p.spare = result, p.data
	return err
}

// inflate decodes a zlib stream that must end before dst does.
func (p *pipeline) inflate(dst, src []byte) (_ []byte, err error) {
	if reusable, ok := p.inflater.(zlib.Resetter); ok {
		err = reusable.Reset(bytes.NewReader(src), nil)
	} else {
		p.inflater, err = zlib.NewReader(bytes.NewReader(src))
	}
	for filled := 0; err == nil; {
		if filled == len(dst) {
			return nil, errChunkTooLong
		}
		var n int
		n, err = p.inflater.Read(dst[filled:])
		if filled += n; errors.Is(err, io.EOF) {
			return dst[:filled], nil
		}
	}
	return nil, err
}

// unshuffle interleaves src, which holds every element's first byte, then every second byte, and so on.
func unshuffle(dst, src []byte, elementSize int) ([]byte, error) {
	if elementSize == 0 {
		return nil, errors.New("it is shuffled without an element size")
	}
	count := len(src) / elementSize
	for i := range min(elementSize, len(src)) {
		for j, b := range src[i*count:][:count] {
			dst[j*elementSize+i] = b
		}
	}
	copy(dst[count*elementSize:], src[count*elementSize:])
	return dst, nil
}

func resize(buffer []byte, size int) []byte { return slices.Grow(buffer[:0], size)[:size] }
