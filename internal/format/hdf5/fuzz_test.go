package hdf5

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/format"
)

var fuzzSeeds = []string{"types_old", "types_new", "layouts_old", "layouts_new", "small_crowds"}

// readAnything reads all that it can of a file, and requires errors of one line.
func readAnything(t *testing.T, data []byte) {
	t.Helper()
	f := &File{ignoreChecksums: true}
	s := survey{digests: map[string]string{}, visits: 100, maxLength: 1 << 12}
	if s.ok(f.open(bytes.NewReader(data), int64(len(data)))) {
		s.add(f.Root(), "")
	}
	for _, err := range s.errs {
		if strings.Contains(err.Error(), "\n") {
			t.Errorf("the error %q is not one line", err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fuzzSeeds {
		f.Add(fixture(name))
	}
	f.Fuzz(readAnything)
}

// Unlike a fuzzer's insertions, overwriting bytes leaves the file's addresses right.
func TestOverwrittenBytesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range fuzzSeeds {
		original := fixture(name)
		for range 100 {
			data := bytes.Clone(original)
			for range 1 + random.IntN(40) {
				values := []byte{0, 1, 0x7f, 0xff, byte(random.Uint32())}
				value, width := values[random.IntN(len(values))], 1<<random.IntN(4)
				copy(data[random.IntN(len(data)):], bytes.Repeat([]byte{value}, width))
			}
			readAnything(t, data)
		}
	}
}

func FuzzLZF(f *testing.F) {
	f.Add([]byte{1, 'a', 'b', 0xe0, 3, 1})
	f.Fuzz(func(t *testing.T, src []byte) {
		got, _ := decodeLZF(make([]byte, 1<<12), src)
		if len(got) > len(src)*format.MaxInflation {
			t.Errorf("%d bytes yield %d, more than the checks on headers allow for", len(src), len(got))
		}
	})
}
