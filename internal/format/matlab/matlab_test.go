package matlab

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/format/arraytest"
)

var reader = arraytest.Reader(read)

func TestFixturesMatchSciPyAndH5py(t *testing.T) {
	arraytest.MatchOracle(t, "testdata/oracle.json", "testdata", Read)
}

func TestPublicDataMatchesSciPyAndH5py(t *testing.T) {
	arraytest.MatchOracle(t, "testdata/public.json", arraytest.DataDir(t), Read)
}

func TestSkippedVariablesSayWhatTheyAre(t *testing.T) {
	want := map[string]string{
		"options": "struct", "X{3}": "struct", "table": "table object",
		"complex": "complex array", "sparse_complex": "complex array", "no_cells": "empty cell array",
	}
	for _, path := range []string{"testdata/v5_compressed.mat", "testdata/v73.mat"} {
		variables, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range variables {
			if v.Skipped != want[v.Name] {
				t.Errorf("%s: %s was skipped as %q, want %q", path, v.Name, v.Skipped, want[v.Name])
			}
		}
	}
}

func TestForeignFilesAreNamed(t *testing.T) {
	_, err := Read("testdata/oracle.json")
	if err == nil || !strings.HasPrefix(err.Error(), "testdata/oracle.json: not a MATLAB file") {
		t.Errorf("got %v", err)
	}
	reader.Refuses(t, nil, "not a MATLAB file")
}

func TestBadV73FilesAreRefused(t *testing.T) {
	for name, want := range map[string]string{
		"cycle.mat":    "form a cycle",
		"doubling.mat": "lead twice to one array",
		"huge.mat":     `variable "X"`,
		"overflow.mat": "1e+300",
	} {
		t.Run(name, func(t *testing.T) {
			reader.Refuses(t, arraytest.Bytes(t, filepath.Join("testdata/bad", name)), want)
		})
	}
	whole := arraytest.Bytes(t, "testdata/v73.mat")
	reader.Refuses(t, whole[:len(whole)/2], "cut short")
}

func FuzzV5(f *testing.F)  { reader.Fuzz(f, "testdata/v5_*.mat") }
func FuzzV73(f *testing.F) { reader.Fuzz(f, "testdata/v73.mat") }
