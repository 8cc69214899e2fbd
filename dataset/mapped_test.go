package dataset

import (
	"archive/zip"
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetclust/facet/internal/format/npy"
	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// largeArray returns the smallest matrix that is mapped, which has one NA cell, and its .npy file.
func largeArray(t *testing.T) (matrix.Dense, []byte) {
	t.Helper()
	m := matrix.New(packed.LeastMapped/4/64, 64)
	for i := range m.Data {
		m.Data[i] = float32(i%1001) + 0.5
	}
	m.Data[0] = float32(math.NaN())
	var file bytes.Buffer
	if err := npy.Write(&file, m); err != nil {
		t.Fatal(err)
	}
	return m, file.Bytes()
}

func storedArchive(t *testing.T, array []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	member, err := archive.CreateHeader(&zip.FileHeader{Name: "x.npy", Method: zip.Store})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := member.Write(array); err != nil || archive.Close() != nil {
		t.Fatal("cannot write a zip file into memory")
	}
	return file.Bytes()
}

func writeBytes(t *testing.T, path string, content []byte) []string {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestLargeArraysAreMappedAndWatched(t *testing.T) {
	t.Chdir(t.TempDir())
	want, array := largeArray(t)
	archive := storedArchive(t, array)
	for path, content := range map[string][]byte{"x.npy": array, "x.npz": archive} {
		d := mustLoad(t, writeBytes(t, path, content), Options{})
		defer d.Close()
		if got := matrix.Collect(d.Views[0].Values); len(d.mapped()) != 1 || !slices.Equal(got.Data[1:], want.Data[1:]) || isNaN(got.Data[0]) {
			t.Errorf("%s: %d mappings, and the values start %v", path, len(d.mapped()), got.Data[:3])
		}
		matched, err := d.Match(d.Schemas())
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
		if err := matched.Validate(); err == nil || !strings.Contains(err.Error(), path+" changed") {
			t.Errorf("%s: got %v after the file changed", path, err)
		}
	}

	archive[len(archive)/2]++
	if _, err := Load(t.Context(), writeBytes(t, "bad.npz", archive), Options{}); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a damaged archive gave %v", err)
	}
}

func TestALargeArrayWithSamplesInColumnsIsCopied(t *testing.T) {
	t.Chdir(t.TempDir())
	want, array := largeArray(t)
	d := mustLoad(t, writeBytes(t, "x.npy", array), Options{SamplesIn: Columns})
	row := make([]float32, want.Rows)
	if d.Views[0].Values.CopyRow(row, 5); d.mapped() != nil || row[7] != want.Row(7)[5] {
		t.Errorf("%d mappings, and %v in place of %v", len(d.mapped()), row[7], want.Row(7)[5])
	}
}
