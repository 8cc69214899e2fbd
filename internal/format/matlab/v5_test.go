package matlab

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/matrix"
)

// writer builds the files that SciPy will not: big-endian ones, ones with
// MATLAB's own habits, and broken ones.
type writer struct{ binary.ByteOrder }

var little = writer{binary.LittleEndian}

func (w writer) encode(values ...any) []byte {
	var buffer bytes.Buffer
	for _, value := range values {
		if err := binary.Write(&buffer, w.ByteOrder, value); err != nil {
			panic(err)
		}
	}
	return buffer.Bytes()
}

func (w writer) file(variables ...[]byte) []byte {
	return w.encode(make([]byte, headerSize-4), uint16(version5), uint16('M'<<8|'I'), slices.Concat(variables...))
}

func (w writer) element(dataType int, values any) []byte {
	content := w.encode(values)
	if size := len(content); size > 0 && size <= 4 {
		return w.encode(uint32(size<<16|dataType), content, make([]byte, 4-size))
	}
	return w.encode(uint32(dataType), uint32(len(content)), content, make([]byte, -len(content)&7))
}

func (w writer) array(name string, flags uint32, shape []int32, content ...[]byte) []byte {
	header := [][]byte{w.element(miUINT32, []uint32{flags, 0})}
	if shape != nil {
		header = append(header, w.element(miINT32, shape))
	}
	return w.element(miMATRIX, slices.Concat(slices.Concat(header...), w.element(miINT8, []byte(name)), slices.Concat(content...)))
}

func (w writer) sparse(flags uint32, shape, rows, starts []int32, values []byte) []byte {
	return w.array("S", mxSPARSE|flags, shape, w.element(miINT32, rows), w.element(miINT32, starts), values)
}

func (w writer) compress(content []byte) []byte {
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	if _, err := deflater.Write(content); err != nil || deflater.Close() != nil {
		panic("cannot deflate into memory")
	}
	return w.encode(uint32(miCOMPRESSED), uint32(deflated.Len()), deflated.Bytes())
}

func TestMATLABHabitsInBothByteOrders(t *testing.T) {
	want := []format.Variable{
		{Name: "X", Shape: []int{2, 3}, Numbers: matrix.Dense{Rows: 2, Cols: 3, Data: []float32{1, 3, 5, -2, 4, 300}}},
		{Name: "S", Shape: []int{2, 2}, Numbers: matrix.Sparse{
			Rows: 2, Cols: 2, Starts: []int{0, 1, 2}, Columns: []int32{1, 0}, Values: []float32{1, 1},
		}},
		{Name: "C{1}", Cell: "C", Shape: []int{0, 0}, Numbers: matrix.Dense{}},
		{Name: "C{2}", Cell: "C", Skipped: "table object"},
		{Name: "C{3}", Cell: "C", Shape: []int{1, 3}, Text: []string{"é🧬"}},
		{Name: "octave", Shape: []int{1, 3}, Text: []string{"né"}},
	}
	for _, w := range []writer{little, {binary.BigEndian}} {
		got, err := reader.From(w.file(
			w.compress(w.array("X", mxDOUBLE, []int32{2, 3}, w.element(miINT16, []int16{1, -2, 3, 4, 5, 300}))),
			w.sparse(flagLogical, []int32{2, 2}, []int32{1, 0, 0}, []int32{0, 1, 2}, w.element(miDOUBLE, []byte{1, 1})),
			w.array("C", mxCELL, []int32{1, 3},
				w.element(miMATRIX, []byte{}),
				w.array("", mxOPAQUE, nil, w.element(miINT8, []byte("MCOS")), w.element(miINT8, []byte("table")), make([]byte, 64)),
				w.array("", mxCHAR, []int32{1, 3}, w.element(miUINT16, []uint16{'é', 0xd83e, 0xddec}))),
			w.array("octave", mxCHAR, []int32{1, 3}, w.element(miUTF8, []byte("né"))),
			w.array("", mxDOUBLE, []int32{1, 1}, w.element(miUINT8, []byte{0})),
		))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %+v, %v\nwant %+v", w.ByteOrder, got, err, want)
		}
	}
}

func TestBadV5FilesAreRefused(t *testing.T) {
	w, one, square := little, []int32{1, 1}, []int32{2, 2}
	doubles := func(values ...float64) []byte { return w.element(miDOUBLE, values) }
	good := w.array("X", mxDOUBLE, square, doubles(1, 2, 3, 4))
	nested := good
	for range format.MaxNesting + 1 {
		nested = w.array("X", mxCELL, one, nested)
	}
	badChecksum := w.compress(good)
	badChecksum[len(badChecksum)-1]++
	const bombBytes, tooMany = 2_000_000, format.MaxVariables + 1
	bomb := w.compress(w.encode(uint32(miMATRIX), uint32(1000*bombBytes)))[tagSize:]

	for want, variable := range map[string][]byte{
		"promises 1000000000000 values and there are 1": w.array("X", mxDOUBLE, []int32{1e6, 1e6}, doubles(1)),
		"promises 8 values":                             w.array("X", mxDOUBLE, []int32{2, 4}, doubles(make([]float64, 9)...)),
		"promises 8000 GB":                              w.array("X", mxCELL, []int32{1e6, 1e6}),
		"-1×2 is impossible":                            w.array("X", mxDOUBLE, []int32{-1, 2}, doubles()),
		"no class of array numbered 99":                 w.array("X", 99, one),
		"type 14 stands where numbers":                  w.array("X", mxDOUBLE, one, good),
		"type 9 stands where an array":                  doubles(1, 2),
		"3 characters do not fill":                      w.array("X", mxCHAR, square, w.element(miUTF8, []byte("abc"))),
		`"X": the value 1e+300`:                         w.array("X", mxDOUBLE, one, doubles(1e300)),
		`"C{2}": the value -1e+39`:                      w.array("C", mxCELL, []int32{1, 2}, good, w.array("", mxDOUBLE, square, doubles(1, 2, 3, -1e39))),
		"row 3, column 1 lies outside":                  w.sparse(0, square, []int32{2}, []int32{0, 1, 1}, doubles(1)),
		"offsets do not fit":                            w.sparse(0, square, []int32{0}, []int32{0, 2, 1}, doubles(1)),
		"past the limit of 10000000":                    w.sparse(0, []int32{2e9, 1}, []int32{}, []int32{0, 0}, doubles()),
		"nested more than 32 deep":                      nested,
		"more than 100000 arrays":                       w.array("X", mxCELL, []int32{1, tooMany}, bytes.Repeat(w.element(miMATRIX, []byte{}), tooMany)),
		"invalid checksum":                              badChecksum,
		"longer than its header says":                   w.compress(append(slices.Clone(good), make([]byte, 1<<16)...)),
		"cannot hold the 4000 MB":                       w.compress(w.encode(uint32(miMATRIX), uint32(4e9))),
		"decompression bomb":                            w.element(miCOMPRESSED, append(bomb, make([]byte, bombBytes)...)),
	} {
		t.Run(want, func(t *testing.T) { reader.Refuses(t, w.file(variable), want) })
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	w := little
	variable := w.array("X", mxCELL, []int32{1, 1}, w.array("", mxDOUBLE, []int32{2, 1}, w.element(miDOUBLE, []float64{1, 2})))
	for _, whole := range [][]byte{w.file(variable), w.file(w.compress(variable))} {
		for size := headerSize + 1; size < len(whole); size++ {
			reader.Refuses(t, whole[:size], "cut short")
		}
	}
}
