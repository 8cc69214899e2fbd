package tenx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/matrix"
)

const (
	untyped = `[AAAC-1 AAAG-1] [CD4 LYZ CD4] {2 3 [0 2 30 1 0 40]} []`
	typed   = `[AAAC-1 AAAG-1] [CD4 LYZ CD4] {2 3 [0 2 30 1 0 40]} ["Gene Expression" "Gene Expression" "Antibody Capture"]`
)

func show(matrices ...Matrix) (text string) {
	for _, m := range matrices {
		text += fmt.Sprintf("%s%v %v %v %q", m.Genome, m.Barcodes, m.Features, matrix.Collect(m.Values), m.Types)
	}
	return text
}

func TestHDF5OfBothVersions(t *testing.T) {
	for path, want := range map[string]string{"testdata/v3.h5": typed, "testdata/v2.h5": "hg19" + untyped + "mm10" + untyped} {
		if matrices, err := ReadHDF5(path); err != nil || show(matrices...) != want {
			t.Errorf("%s: got %s, %v, want %s", path, show(matrices...), err, want)
		}
	}
}

func readBeside(path string) (Matrix, error) {
	files, ok := Beside(path)
	if !ok {
		return Matrix{}, errors.New("no lists")
	}
	return files.Read()
}

func TestFoldersOfBothVersions(t *testing.T) {
	for path, want := range map[string]string{"testdata/v3/matrix.mtx.gz": typed, "testdata/v2/matrix.mtx": untyped} {
		if m, err := readBeside(path); err != nil || show(m) != want {
			t.Errorf("%s: got %+v, %v, want %s", path, m, err, want)
		}
	}
}

// readFolder reads a matrix of 2 by 3 with the given lists, all under a prefix.
func readFolder(t *testing.T, lists map[string]string) (Matrix, error) {
	t.Helper()
	prefix := filepath.Join(t.TempDir(), "GSM1_")
	lists["matrix.mtx"] = "%%MatrixMarket matrix coordinate integer general\n2 3 2\n1 2 5\n2 3 7\n"
	for name, text := range lists {
		if err := os.WriteFile(prefix+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return readBeside(prefix + "matrix.mtx")
}

func TestFoldersOfOtherPrograms(t *testing.T) {
	for want, lists := range map[string]map[string]string{
		"[a b] [g h i] {2 3 [0 5 0 0 0 7]} []":               {"barcodes.tsv": "\"a\"\r\n\"b\"\r\n\r\n", "genes.tsv": "g\nh\ni"},
		"[a b c] [chr1:5-9 chr2:1-4] {3 2 [0 0 5 0 0 7]} []": {"barcodes.tsv": "a\nb\nc\n", "peaks.bed": "chr1\t5\t9\nchr2\t1\t4\n"},
		"barcodes.tsv has 4; give each a line":               {"barcodes.tsv": "x\na\nb\nc\n", "genes.tsv": "g\nh\n"},
		"only GSM1_barcodes.tsv is there":                    {"barcodes.tsv": "a\nb\nc\n"},
		"only 1 of 2 features have a type":                   {"barcodes.tsv": "a\nb\nc\n", "features.tsv": "g\tg\tPeaks\nh\th\n"},
		"no lists":                                           {},
	} {
		m, err := readFolder(t, lists)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && show(m) != want {
			t.Errorf("got %+v, %v, want %s", m, err, want)
		}
	}
}

func checkAgrees(t *testing.T, m Matrix) {
	t.Helper()
	if rows, cols := m.Values.Dims(); rows != len(m.Barcodes) || cols != len(m.Features) || m.Types != nil && len(m.Types) != cols {
		t.Fatalf("the parts of %+v disagree", m)
	}
	matrix.Collect(m.Values)
}

func FuzzHDF5(f *testing.F) {
	for _, path := range []string{"testdata/v2.h5", "testdata/v3.h5"} {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
		matrices, _ := readHDF5(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
		for _, m := range matrices {
			checkAgrees(t, m)
		}
	})
}

func FuzzLists(f *testing.F) {
	f.Add("a\nb\nc\n", "g\tG\tPeaks\nh\tH\tPeaks\n", false)
	f.Add("a\nb\n", "chr1\t5\t9\nchr2\nchr3\t1", true)
	f.Fuzz(func(t *testing.T, barcodes, features string, isBed bool) {
		name := map[bool]string{false: "features.tsv", true: "peaks.bed"}[isBed]
		if m, err := readFolder(t, map[string]string{"barcodes.tsv": barcodes, name: features}); err == nil {
			checkAgrees(t, m)
		}
	})
}
