package packed

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/facetclust/facet/fault"
)

const (
	// LeastMapped is the size in bytes under which an array is better copied into memory.
	LeastMapped = 32 << 20
	// A mapping's pages are handed back to the system's cache whenever more than
	// residentRegions regions have been read, so a file's size does not add to the process's.
	regionSize      = 2 << 20
	residentRegions = 256
)

// Mapped is a matrix that stays in its file, and is converted as its rows are read.
// The mapping ends at Close, or else once the matrix is garbage: no slice of it is ever handed out.
//
// Another program may change the file meanwhile. That cannot crash this one, but
// rows may then be wrong or zeros, so ask Err before trusting what was made of them.
type Mapped struct {
	rows, cols int
	stored     Type
	data       []byte
	mapping    *mapping
	// path and info say which file it is, and how it was when it was mapped.
	path string
	info os.FileInfo

	failed atomic.Bool
	// touched marks the regions read since the last eviction, and resident counts them.
	touched  []atomic.Bool
	resident atomic.Int64
}

// mapping is the memory of a whole file.
type mapping struct {
	// Mutex keeps evict from reaching addresses that have been given to something else.
	sync.Mutex
	memory []byte
	ended  atomic.Bool
}

func (m *mapping) end() {
	m.Lock()
	defer m.Unlock()
	if !m.ended.Swap(true) {
		unmapFile(m.memory)
	}
}

// Map maps the array that s would read next, which starts at offset in a file from ReadFile. It
// returns nil for one that ReadArray must copy instead: a small one, a vector, one whose rows
// do not lie together in little-endian order, or one that the system refuses to map.
func Map(file *io.SectionReader, offset int64, s *Stream, shape []int, layout Layout) *Mapped {
	rows, cols, err := Flatten(shape)
	if err != nil || IsVector(shape) || layout != RowMajor || s.Order != binary.LittleEndian || rows*cols*s.Size < LeastMapped {
		return nil
	}
	outer, _, _ := file.Outer()
	opened, ok := outer.(*os.File)
	if !ok {
		return nil
	}
	m, _ := newMapped(opened, offset, s.Type, rows, cols) // If the fault is the file's, copying reports it.
	return m
}

func newMapped(file *os.File, offset int64, stored Type, rows, cols int) (*Mapped, error) {
	info, errStat := file.Stat()
	path, errPath := filepath.Abs(file.Name())
	if err := errors.Join(errStat, errPath); err != nil {
		return nil, err
	}
	size := rows * cols * stored.Size
	if offset+int64(size) > info.Size() {
		return nil, io.ErrUnexpectedEOF
	}
	memory, err := mapFile(file, int(offset)+size)
	if err != nil {
		return nil, err
	}
	m := &Mapped{
		rows: rows, cols: cols, stored: stored, data: memory[offset:], mapping: &mapping{memory: memory},
		path: path, info: info, touched: make([]atomic.Bool, size/regionSize+1),
	}
	runtime.AddCleanup(m, (*mapping).end, m.mapping)
	return m, nil
}

// Dims returns the numbers of rows and columns.
func (m *Mapped) Dims() (rows, cols int) { return m.rows, m.cols }

// CopyRow converts row i into dst. A number beyond float32 becomes infinite.
func (m *Mapped) CopyRow(dst []float32, i int) {
	from, to := i*m.cols*m.stored.Size, (i+1)*m.cols*m.stored.Size
	if m.mapping.ended.Load() || !m.decode(dst[:m.cols], m.data[from:to]) {
		m.failed.Store(true)
		clear(dst)
		return
	}
	for region := from / regionSize; region <= (to-1)/regionSize; region++ {
		if !m.touched[region].Load() && !m.touched[region].Swap(true) && m.resident.Add(1) > residentRegions {
			m.evict()
		}
	}
	runtime.KeepAlive(m)
}

// decode fails if a page has gone, because the file was cut short or its disk cannot be read.
func (m *Mapped) decode(dst []float32, raw []byte) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if _, isFault := cause.(interface{ Addr() uintptr }); !isFault {
				panic(cause)
			}
		}
	}()
	if m.stored == (Type{Float, 4}) && !cpu.IsBigEndian {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), len(raw)), raw)
		return true
	}
	_ = decode(dst, raw, m.stored) // An overflow is left as infinite, for the caller to name its place.
	return true
}

func (m *Mapped) evict() {
	m.mapping.Lock()
	defer m.mapping.Unlock()
	m.resident.Store(0)
	for region := range m.touched {
		m.touched[region].Store(false)
	}
	if !m.mapping.ended.Load() {
		evictPages(m.mapping.memory)
	}
}

// Err reports whether the rows read so far may differ from the file as it was mapped.
func (m *Mapped) Err() error {
	if m.mapping.ended.Load() {
		return fault.Usage.Errorf("%s: the data has been closed; load it again", m.path)
	}
	// A file that was removed, or replaced by renaming another, lives on unchanged in the mapping.
	now, err := os.Stat(m.path)
	if err == nil && os.SameFile(now, m.info) && (now.Size() != m.info.Size() || !now.ModTime().Equal(m.info.ModTime())) {
		return fault.File.Errorf("%s changed while it was in use; run again, and leave the file alone until the end", m.path)
	}
	if m.failed.Load() {
		return fault.File.Errorf("%s could not be read to its end while it was in use; check its disk, and run again", m.path)
	}
	return nil
}

// Close ends the mapping. Rows read afterwards are zeros, and Err says so.
func (m *Mapped) Close() { m.mapping.end() }
