package npy

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/arraytest"
	"github.com/facetclust/facet/internal/matrix"
)

var reader = arraytest.Reader(func(file *io.SectionReader) ([]format.Variable, error) { return read(file, "X") })

func TestFixturesMatchNumPy(t *testing.T) {
	arraytest.MatchOracle(t, "testdata/oracle.json", "testdata", Read)
}

func TestPublicDataMatchesNumPy(t *testing.T) {
	arraytest.MatchOracle(t, "testdata/public.json", arraytest.DataDir(t), Read)
}

func TestWriteMatchesNumPy(t *testing.T) {
	var got bytes.Buffer
	if err := Write(&got, matrix.Dense{Rows: 2, Cols: 3, Data: []float32{1, -2.5, 3, 0.1, 5, 6}}); err != nil {
		t.Fatal(err)
	}
	if want := arraytest.Bytes(t, "testdata/written.npy"); !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got  %q\nwant %q", got.Bytes(), want)
	}
}

func TestLargeMatrixSurvivesARoundTrip(t *testing.T) {
	m := matrix.New(301, 127)
	for i := range m.Data {
		m.Data[i] = float32(i) / 7
	}
	var file bytes.Buffer
	if err := Write(&file, m); err != nil {
		t.Fatal(err)
	}
	variables, err := reader.From(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got := variables[0].Numbers.(matrix.Dense); got.Rows != m.Rows || !slices.Equal(got.Data, m.Data) {
		t.Error("the matrix changed")
	}
}

func npyFile(descr, shape string, data []byte) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	return slices.Concat([]byte(magic), []byte{1, 0, byte(len(header)), 0}, []byte(header), data)
}

// zipFile writes a member's sizes and checksum as given, true or not.
func zipFile(t *testing.T, header zip.FileHeader, content []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	header.CompressedSize64 = max(header.CompressedSize64, uint64(len(content)))
	header.UncompressedSize64 = max(header.UncompressedSize64, uint64(len(content)))
	member, err := archive.CreateRaw(&header)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := member.Write(content); err != nil || archive.Close() != nil {
		t.Fatal("cannot write a zip file into memory")
	}
	return file.Bytes()
}

func TestBadFilesAreRefused(t *testing.T) {
	good := npyFile("|u1", "2, 2", []byte{1, 2, 3, 4})
	for want, content := range map[string][]byte{
		"not a NumPy file":           []byte("id,a,b\n1,2,3\n"),
		"version 9":                  []byte(magic + "\x09\x00"),
		"4294967295 bytes long":      []byte(magic + "\x02\x00\xff\xff\xff\xff"),
		"does not give a type":       npyFile("", "2,", nil),
		`the length "x"`:             npyFile("<f4", "x,", nil),
		"promises 4000 GB":           npyFile("<f4", "1000000, 1000000", nil),
		"is impossible":              npyFile("<f4", "4294967296, 4294967296", nil),
		"past the limit":             npyFile("<U0", "2000000000,", nil),
		"1e+300 is too large":        npyFile("<f8", "1,", binary.LittleEndian.AppendUint64(nil, math.Float64bits(1e300))),
		"pickled object array":       npyFile("|O", "2,", nil),
		"complex array; convert":     npyFile("<c8", "1,", make([]byte, 8)),
		"long double":                npyFile("<f16", "1,", make([]byte, 16)),
		"holds no NumPy arrays":      zipFile(t, zip.FileHeader{Name: "notes.txt"}, good),
		`array "a": zip: checksum`:   zipFile(t, zip.FileHeader{Name: "a.npy", CRC32: 1}, good),
		"more data than the header":  zipFile(t, zip.FileHeader{Name: "a.npy"}, append(slices.Clone(good), 0)),
		"more bytes than the file":   zipFile(t, zip.FileHeader{Name: "a.npy", CompressedSize64: 1e6}, good),
		"cannot hold the 1000 MB":    zipFile(t, zip.FileHeader{Name: "a.npy", UncompressedSize64: 1e9}, good),
		"decompression bomb":         zipFile(t, zip.FileHeader{Name: "a.npy", UncompressedSize64: 2e9}, make([]byte, 2e6)),
		"several arrays":             slices.Concat(good, good),
		"is 1-dimensional; reshape":  arraytest.Bytes(t, "testdata/bad/vector.npz"),
		`"bsr" form`:                 arraytest.Bytes(t, "testdata/bad/bsr.npz"),
		"a complex array as numbers": arraytest.Bytes(t, "testdata/bad/complex.npz"),
	} {
		t.Run(want, func(t *testing.T) { reader.Refuses(t, content, want) })
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, path := range []string{"testdata/written.npy", "testdata/csr.npz"} {
		whole := arraytest.Bytes(t, path)
		for size := len(magic) + 2; size < len(whole); size++ {
			reader.Refuses(t, whole[:size], "cut short")
		}
	}
}

func FuzzRead(f *testing.F) { reader.Fuzz(f, "testdata/*.np[yz]") }
