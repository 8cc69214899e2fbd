// Package arraytest checks the readers of array files against SciPy, NumPy and
// h5py. make_fixtures.py writes the test files, and oracle.py what those
// libraries find in them.
package arraytest

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/matrix"
)

// summary is a variable as oracle.py describes it.
type summary struct {
	Name, Cell string
	Shape      []int
	// Kind is "dense", "sparse", "text" or "skipped".
	Kind string
	// Digest and Text are hashes of the numbers and of the strings.
	Digest, Text string
}

func summarize(v format.Variable) summary {
	s := summary{Name: v.Name, Cell: v.Cell, Shape: v.Shape, Kind: "text"}
	if v.Text != nil {
		hash := sha256.New()
		for _, line := range v.Text {
			hash.Write([]byte(line + "\n"))
		}
		s.Text = hex.EncodeToString(hash.Sum(nil)[:8])
	}
	switch v.Numbers.(type) {
	case matrix.Dense:
		s.Kind, s.Digest = "dense", digest(v.Numbers)
	case matrix.Sparse:
		s.Kind, s.Digest = "sparse", digest(v.Numbers)
	}
	if v.Skipped != "" {
		s.Kind, s.Shape = "skipped", nil
	}
	return s
}

// digest hashes the values in row-major order, with one form of NaN and of zero.
func digest(m matrix.Source) string {
	rows, cols := m.Dims()
	hash, row, raw := sha256.New(), make([]float32, cols), make([]byte, 4*cols)
	for i := range rows {
		m.CopyRow(row, i)
		for j, value := range row {
			bits := math.Float32bits(value)
			if math.IsNaN(float64(value)) {
				bits = 0x7fc00000
			} else if value == 0 {
				bits = 0
			}
			binary.LittleEndian.PutUint32(raw[4*j:], bits)
		}
		hash.Write(raw)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// MatchOracle reads from dir each file that oracle.py described, and compares every variable.
func MatchOracle(t *testing.T, oracle, dir string, read func(path string) ([]format.Variable, error)) {
	t.Helper()
	var files map[string][]summary
	if err := json.Unmarshal(Bytes(t, oracle), &files); err != nil || len(files) == 0 {
		t.Fatalf("%s describes no files: %v", oracle, err)
	}
	for name, want := range files {
		t.Run(name, func(t *testing.T) {
			variables, err := read(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			if len(variables) != len(want) {
				t.Fatalf("got %d variables, want %d", len(variables), len(want))
			}
			for i, variable := range variables {
				if got := summarize(variable); !reflect.DeepEqual(got, want[i]) {
					t.Errorf("got  %+v %q\nwant %+v", got, variable.Text, want[i])
				}
			}
		})
	}
}

// DataDir returns the folder of public data sets, and skips the test without one.
func DataDir(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("FACET_DATA")
	if dir == "" {
		t.Skip("FACET_DATA is not set")
	}
	return dir
}

// Bytes returns the content of a file.
func Bytes(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Reader reads the content of a file.
type Reader func(*io.SectionReader) ([]format.Variable, error)

// From reads a file that is in memory.
func (read Reader) From(content []byte) ([]format.Variable, error) {
	return read(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
}

// Refuses checks that reading fails with one line that holds want.
func (read Reader) Refuses(t *testing.T, content []byte, want string) {
	t.Helper()
	_, err := read.From(content)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, want)
	}
}

// Fuzz mutates the files that match a pattern. Each must give a one-line error or well-formed variables.
func (read Reader) Fuzz(f *testing.F, pattern string) {
	seeds, err := filepath.Glob(pattern)
	if err != nil || len(seeds) == 0 {
		f.Fatalf("no files match %s: %v", pattern, err)
	}
	for _, seed := range seeds {
		f.Add(Bytes(f, seed))
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	f.Fuzz(func(t *testing.T, content []byte) {
		variables, err := read.From(content)
		if err != nil {
			read.Refuses(t, content, "")
			return
		}
		for _, variable := range variables {
			checkWellFormed(t, variable)
		}
	})
}

func checkWellFormed(t *testing.T, v format.Variable) {
	if (v.Skipped == "") == (v.Numbers == nil && v.Text == nil) {
		t.Fatalf("%q must be either read or skipped: %+v", v.Name, v)
	}
	if v.Numbers == nil {
		return
	}
	rows, cols := v.Numbers.Dims()
	if count, err := format.Elements(v.Shape...); err != nil || rows != v.Shape[0] || rows*cols != count {
		t.Fatalf("%q has the shape %v and %d×%d values", v.Name, v.Shape, rows, cols)
	}
	if rows*cols < 1<<16 {
		digest(v.Numbers) // It panics if an entry is out of range.
	}
}
