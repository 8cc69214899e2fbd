package mtx

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/matrix"
)

func show(m matrix.Source) string { return fmt.Sprint(matrix.Collect(m)) }

func readText(text string) (matrix.Source, error) {
	return read(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), func(int, int) (bool, error) { return false, nil })
}

func TestFilesFromSciPy(t *testing.T) {
	for pattern, want := range map[string][2]string{
		"general_*.mtx":        {"{2 3 [0 1.5 0 -2 0 3e-05]}", "{3 2 [0 -2 1.5 0 0 3e-05]}"},
		"zipped.mtx.gz":        {"{2 3 [0 1.5 0 -2 0 3e-05]}", "{3 2 [0 -2 1.5 0 0 3e-05]}"},
		"pattern.mtx":          {"{2 3 [0 1 0 1 0 1]}", "{3 2 [0 1 1 0 0 1]}"},
		"symmetric_*.mtx":      {"{3 3 [1 2 0 2 0 3 0 3 4]}", "{3 3 [1 2 0 2 0 3 0 3 4]}"},
		"skew-symmetric_*.mtx": {"{3 3 [0 -2 1 2 0 -3 -1 3 0]}", "{3 3 [0 2 -1 -2 0 3 1 -3 0]}"},
	} {
		paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
		if len(paths) == 0 {
			t.Errorf("no file is %s", pattern)
		}
		for _, path := range paths {
			variables, err := Read(path)
			if err != nil {
				t.Fatal(err)
			}
			turned, err := ReadTurned(path, func(int, int) (bool, error) { return true, nil })
			if err != nil {
				t.Fatal(err)
			}
			if got := [2]string{show(variables[0].Numbers), show(turned)}; got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
}

const banner = "%%MatrixMarket matrix coordinate real general\n"

func TestOtherWritersHabits(t *testing.T) {
	for text, want := range map[string]string{
		"%%MatrixMarket MATRIX Coordinate Real General\r\n\r\n% a\r\n  1\t2  1\r\n 1  2\t.5\r\n\r\n": "{1 2 [0 0.5]}",
		banner + "1 2 3\n1 1 1\n1e+00 1 2\n1 2 NA":                                                   "{1 2 [3 NaN]}",
		banner + "1 2 0\n": "{1 2 [0 0]}",
	} {
		if m, err := readText(text); err != nil || show(m) != want {
			t.Errorf("%q: got %v, %v, want %s", text, m, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"1 2 3\n": "not a Matrix Market file",
		"%%MatrixMarket matrix coordinate complex general\n": `"coordinate complex general"`,
		banner + "2 2\n":               "line 2 does not give the size",
		banner + "2 2 2\n1 1 1\n":      "1 entries where the header promises 2",
		banner + "2 2 1\n1 1 1\n2 2 1": "line 4 is past the 1 entries",
		banner + "2 2 1\n1 1\n":        "line 3 has 2 fields",
		banner + "2 2 1\n0 1 1\n":      `line 3: "0" is not a position from 1 to 2`,
		banner + "2 2 1\n1 1 1,5\n":    `line 3: "1,5" is not a number`,
		banner + "2 2 1\n1 1 1e39\n":   `"1e39" is not a number that single precision`,
		banner + "2 2 4000000000\n":    "the header promises",
		banner + "2000000 2000000 0\n": "past the limit",
		"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n": "both halves",
	} {
		if _, err := readText(text); err == nil || !strings.Contains(err.Error(), want) || fault.KindOf(err) == fault.Failure {
			t.Errorf("%q: got %v, want a typed error with %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.mtx*")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(content))
	}
	f.Fuzz(func(t *testing.T, text string) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
		m, err := readText(text)
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error %q is not one line", err)
			}
			return
		}
		if rows, cols := m.Dims(); rows*cols < 1e4 {
			matrix.Collect(m)
		}
	})
}
