package hdf5

import (
	"math"
	"slices"

	"github.com/facetclust/facet/internal/format"
)

// The structures that can say where a dataset's chunks are.
const (
	oldTreeIndex = iota
	singleChunkIndex
	implicitIndex
	fixedArrayIndex
	extensibleArrayIndex
	newTreeIndex
)

type chunkLayout struct {
	shape []int
	// index is the kind of structure that is at address.
	index   int
	address uint64
	// rawEdges says that the chunks that cross the dataset's edge are not filtered.
	rawEdges bool
	// single describes the only chunk of a singleChunkIndex, if it is filtered.
	single chunk
}

func readChunkLayout(c *cursor, version int) chunkLayout {
	const rawEdges, singleIsFiltered = 1 << 0, 1 << 1
	if version == 3 {
		rank := c.u8()
		return chunkLayout{address: c.address(), shape: readChunkShape(c, rank, 4)}
	}
	flags, rank, width := c.u8(), c.u8(), c.u8()
	layout := chunkLayout{shape: readChunkShape(c, rank, width), index: c.u8(), rawEdges: flags&rawEdges != 0}
	// The parameters that are skipped are repeated in the index's own header.
	switch layout.index {
	case singleChunkIndex:
		if flags&singleIsFiltered != 0 {
			layout.single.size, layout.single.skipped = c.length(), uint32(c.uint(4))
		}
	case implicitIndex:
	case fixedArrayIndex:
		c.skip(1)
	case extensibleArrayIndex:
		c.skip(5)
	case newTreeIndex:
		c.skip(6)
	default:
		c.fail(unsupported("chunk index type %d", layout.index))
	}
	layout.address = c.address()
	return layout
}

func readChunkShape(c *cursor, rank, width int) []int {
	shape := make([]int, rank)
	for axis := range shape {
		shape[axis] = c.count(width)
	}
	return shape
}

// readIndex lists the chunks.
func (d *chunkedDataset) readIndex() error {
	address := d.layout.address
	if address == undefined {
		return nil
	}
	switch d.layout.index {
	case oldTreeIndex:
		return d.walk.oldTree(address, chunkNodes, 8+8*len(d.layout.shape), d.addOldEntry)
	case newTreeIndex:
		kind := chunkRecords
		if len(d.filters) > 0 {
			kind = filteredChunkRecords
		}
		return d.walk.newTree(address, kind, d.addRecord)
	case singleChunkIndex:
		k := d.layout.single
		if k.address = address; len(d.filters) == 0 {
			k.size = d.chunkSize
		}
		return d.add(k, make([]int, len(d.grid)))
	default:
		return d.readLinearIndex(address)
	}
}

func (d *chunkedDataset) addOldEntry(key *cursor, address uint64) error {
	k := chunk{extent: extent{address, key.u32()}, skipped: uint32(key.uint(4))}
	position := make([]int, len(d.grid))
	for axis := range position {
		offset, length := key.count(8), d.layout.shape[axis]
		if position[axis] = offset / length; offset%length != 0 {
			key.damaged("places a chunk off the grid")
		}
	}
	if key.err != nil {
		return key.err
	}
	return d.add(k, position)
}

func (d *chunkedDataset) addRecord(record *cursor) error {
	k := d.readEntry(record, record.left()-8*len(d.grid))
	position := readChunkShape(record, len(d.grid), 8)
	if record.err != nil {
		return record.err
	}
	return d.add(k, position)
}

// readEntry decodes the size bytes with which the newer indexes describe a chunk.
func (d *chunkedDataset) readEntry(c *cursor, size int) chunk {
	k := chunk{extent: extent{c.address(), d.chunkSize}}
	size -= c.file.addressSize
	if len(d.filters) > 0 {
		k.size, k.skipped = c.count(size-4), uint32(c.uint(4))
	} else if size != 0 {
		c.damaged("has entries of the wrong size")
	}
	return k
}

// readLinearIndex reads an index that numbers the chunks of the largest grid
// that the dataset may grow to, with any unlimited axis varying slowest.
func (d *chunkedDataset) readLinearIndex(address uint64) error {
	slowest := max(slices.Index(d.array.maxShape, undefined), 0)
	grid := []int{d.grid[slowest]}
	for axis, limit := range d.array.maxShape {
		if axis == slowest {
			continue
		}
		if limit > math.MaxInt {
			return format.Damaged("the HDF5 chunk index does not suit the dataset's unlimited axes")
		}
		grid = append(grid, ceilDiv(int(limit), d.layout.shape[axis]))
	}
	add := func(index int, k chunk) error {
		position := unravel(index, grid)
		return d.add(k, slices.Insert(position[1:], slowest, position[0]))
	}
	visit := func(index int, entry *cursor) error {
		k := d.readEntry(entry, entry.left())
		if entry.err != nil {
			return entry.err
		}
		return add(index, k)
	}
	switch d.layout.index {
	case fixedArrayIndex:
		return d.walk.fixedArray(address, visit)
	case extensibleArrayIndex:
		return d.walk.extensibleArray(address, visit)
	default:
		return d.listImplicit(address, grid, add)
	}
}

// listImplicit stands in for an index where every chunk of the grid is stored, in order.
func (d *chunkedDataset) listImplicit(address uint64, grid []int, add func(index int, k chunk) error) error {
	// Listing a chunk may take far more memory than the chunk takes of the file.
	const bytesEach = 128
	f := d.array.file
	if err := format.CheckStored(f.data.Size(), d.chunkSize, grid...); err != nil {
		return err
	}
	count, err := f.budget.Reserve(bytesEach, grid...)
	for i := 0; i < count && err == nil; i++ {
		err = add(i, chunk{extent: extent{address + uint64(i*d.chunkSize), d.chunkSize}})
	}
	return err
}
