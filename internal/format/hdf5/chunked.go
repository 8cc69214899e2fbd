package hdf5

import (
	"cmp"
	"slices"

	"github.com/facetclust/facet/internal/format"
)

// maxPadding bounds how many times larger than a dataset its chunks may be, beyond maxUnstored.
const maxPadding = 16

// chunk is one stored block of a dataset.
type chunk struct {
	extent
	// skipped has a bit set for each filter that was not applied.
	skipped uint32
	// index is the chunk's row-major position in the dataset's grid.
	index int
}

// chunkedDataset is an array that is cut into a grid of blocks of one shape.
type chunkedDataset struct {
	array   *Array
	layout  chunkLayout
	filters []filter
	walk    *walk
	// grid counts the chunks along each axis, and chunkSize the bytes of one, unfiltered.
	grid      []int
	chunkSize int
	chunks    []chunk
}

func (o *Object) chunked(a *Array, c *cursor, layout chunkLayout) (storage, error) {
	rank := len(a.Shape)
	// The layout counts an element's bytes as one more axis.
	if rank == 0 || len(layout.shape) != rank+1 || layout.shape[rank] != a.stride || slices.Contains(layout.shape, 0) {
		c.damaged("has chunks that do not suit the dataset")
	}
	if c.err != nil {
		return storage{}, c.err
	}
	d := &chunkedDataset{array: a, layout: layout, walk: o.file.newWalk()}
	for axis, length := range a.Shape {
		d.grid = append(d.grid, ceilDiv(length, layout.shape[axis]))
	}
	var err error
	if d.chunkSize, err = format.Elements(layout.shape...); err != nil {
		return storage{}, err
	}
	if d.filters, err = o.filters(); err != nil {
		return storage{}, err
	}
	if err := d.readIndex(); err != nil {
		return storage{}, err
	}
	written, err := d.check()
	if err != nil {
		return storage{}, err
	}
	fill, err := o.fillValue(a, written)
	return storage{each: d.each, fill: fill}, err
}

// add records the chunk at the given position in the grid. One that is beyond
// the dataset's edge, as after shrinking, is ignored.
func (d *chunkedDataset) add(k chunk, position []int) error {
	if k.address == undefined {
		return nil
	}
	for axis, count := range d.grid {
		if position[axis] >= count {
			return nil
		}
		k.index = k.index*count + position[axis]
	}
	if d.layout.rawEdges && d.isPartial(position) {
		k.skipped = ^uint32(0)
	}
	d.chunks = append(d.chunks, k)
	return d.walk.claim("chunk", k.address, k.size)
}

func (d *chunkedDataset) isPartial(position []int) bool {
	return !slices.Equal(d.used(position), d.layout.shape[:len(position)])
}

// used returns the shape of the part of a chunk that is inside the dataset.
func (d *chunkedDataset) used(position []int) []int {
	shape := make([]int, len(position))
	for axis, p := range position {
		length := d.layout.shape[axis]
		shape[axis] = min(length, d.array.Shape[axis]-p*length)
	}
	return shape
}

// check refuses chunks that cannot yield what the header promises, before any
// memory is set aside for it. It returns the number of elements that they cover.
func (d *chunkedDataset) check() (written int, err error) {
	slices.SortFunc(d.chunks, func(a, b chunk) int { return cmp.Compare(a.index, b.index) })
	stored := 0
	for i, k := range d.chunks {
		if i > 0 && d.chunks[i-1].index == k.index {
			return 0, format.Damaged("two chunks claim the same place")
		}
		inflation, err := maxInflation(d.filters, k.skipped)
		if err != nil {
			return 0, err
		}
		if err := format.CheckStored(int64(k.size)*inflation, d.chunkSize); err != nil {
			return 0, err
		}
		stored += k.size
		written += product(d.used(unravel(k.index, d.grid)))
	}
	size := len(d.chunks) * d.chunkSize
	if (size-maxUnstored)/maxPadding > written*d.array.stride {
		return 0, unsupported("%d bytes of chunks for only %d values", size, written)
	}
	return written, d.array.file.account(stored, size)
}

func (d *chunkedDataset) each(visit visitRun) error {
	if len(d.chunks) == 0 {
		return nil
	}
	f := d.array.file
	// A chunk is in memory as stored, and before and after a filter.
	const copies = 3
	if _, err := f.budget.Reserve(copies, d.chunkSize); err != nil {
		return err
	}
	defer f.budget.Release(copies * d.chunkSize)

	p := pipeline{file: f, filters: d.filters, size: d.chunkSize}
	for _, k := range d.chunks {
		data, err := p.read(k)
		if err != nil {
			return err
		}
		position := unravel(k.index, d.grid)
		if err := d.scatter(data, position, d.used(position), 0, visit); err != nil {
			return err
		}
	}
	return nil
}

// scatter visits the rows of a chunk. Each level of recursion takes the first
// axis off position and used; start is the index so far in the axes taken.
func (d *chunkedDataset) scatter(data []byte, position, used []int, start int, visit visitRun) error {
	axis := len(d.grid) - len(position)
	length := d.layout.shape[axis]
	start = start*d.array.Shape[axis] + position[0]*length
	step := len(data) / length
	if len(position) == 1 {
		return visit(start, data[:used[0]*step])
	}
	for i := range used[0] {
		if err := d.scatter(data[i*step:][:step], position[1:], used[1:], start+i, visit); err != nil {
			return err
		}
	}
	return nil
}

// unravel turns a row-major index into a position. The first axis is unbounded.
func unravel(index int, shape []int) []int {
	position := make([]int, len(shape))
	for axis := len(shape) - 1; axis > 0; axis-- {
		index, position[axis] = index/shape[axis], index%shape[axis]
	}
	position[0] = index
	return position
}

func product(lengths []int) int {
	result := 1
	for _, length := range lengths {
		result *= length
	}
	return result
}
