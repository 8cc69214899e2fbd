package packed

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const mappedRows, mappedCols = 4096, 4

// mappedFile maps rows of float64 that count up, after an odd offset. The first is too large for float32.
func mappedFile(t *testing.T) (*Mapped, string) {
	t.Helper()
	content := binary.LittleEndian.AppendUint64([]byte("odd"), math.Float64bits(1e300))
	for i := 1; i < mappedRows*mappedCols; i++ {
		content = binary.LittleEndian.AppendUint64(content, math.Float64bits(float64(i)))
	}
	path := filepath.Join(t.TempDir(), "numbers")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	m, err := newMapped(file, 3, Type{Float, 8}, mappedRows, mappedCols)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.mapping.end)
	return m, path
}

func checkRow(t *testing.T, m *Mapped, i int, want []float32, wantErr string) {
	t.Helper()
	row := []float32{-1, -1, -1, -1}
	m.CopyRow(row, i)
	err := m.Err()
	if !slices.Equal(row, want) || (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
		t.Errorf("row %d is %v with the error %v, want %v and %q", i, row, err, want, wantErr)
	}
}

func TestMappedRowsSurviveEvictionButNotClose(t *testing.T) {
	m, _ := mappedFile(t)
	m.resident.Store(residentRegions)
	checkRow(t, m, 0, []float32{float32(math.Inf(1)), 1, 2, 3}, "")
	if resident := m.resident.Load(); resident != 0 {
		t.Errorf("%d regions are resident after one too many was read", resident)
	}
	checkRow(t, m, 1, []float32{4, 5, 6, 7}, "")
	m.Close()
	checkRow(t, m, 1, make([]float32, mappedCols), "has been closed")
}

func TestAMappingEndsWithItsMatrix(t *testing.T) {
	m, _ := mappedFile(t)
	mapping := m.mapping
	for attempt := 0; !mapping.ended.Load(); attempt++ {
		if attempt == 1000 {
			t.Fatal("the mapping outlives its matrix")
		}
		runtime.GC()
		runtime.Gosched()
	}
}

func TestAFileThatChangesUnderItsMapping(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to shorten or replace a mapped file")
	}
	t.Run("cut short", func(t *testing.T) {
		m, path := mappedFile(t)
		if err := os.Truncate(path, 100); err != nil {
			t.Fatal(err)
		}
		checkRow(t, m, 1, []float32{4, 5, 6, 7}, "numbers changed while it was in use")
		checkRow(t, m, mappedRows-1, make([]float32, mappedCols), "changed while it was in use")
		m.stored = Type{Float, 4} // These are copied and not converted.
		checkRow(t, m, mappedRows*2-1, make([]float32, mappedCols), "changed while it was in use")
		m.stored = Type{Float, 8}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		checkRow(t, m, 1, []float32{4, 5, 6, 7}, "could not be read to its end")
	})
	t.Run("replaced by another", func(t *testing.T) {
		m, path := mappedFile(t)
		if err := os.WriteFile(path+".new", nil, 0o600); err != nil || os.Rename(path+".new", path) != nil {
			t.Fatal("cannot replace the file")
		}
		checkRow(t, m, 1, []float32{4, 5, 6, 7}, "")
	})
}
