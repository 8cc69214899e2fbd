package facet_test

import (
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/facetclust/facet"

func TestImportsPointDownTheArchitecture(t *testing.T) {
	layers := map[string]int{}
	for row, line := range strings.Split(string(readFile(t, "ARCHITECTURE.md")), "\n") {
		if cells := strings.Split(line, "|"); len(cells) == 5 {
			for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(cells[2], -1) {
				layers[name[1]] = row
			}
		}
	}
	layerOf := func(dir string) int {
		for listed := dir; ; {
			if row, ok := layers[listed]; ok {
				return row
			}
			if listed = path.Dir(listed); listed == "." {
				t.Fatalf("ARCHITECTURE.md does not list %s", dir)
			}
		}
	}
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && strings.ContainsAny(entry.Name()[:1], "._") {
			return fs.SkipDir
		}
		// A folder without Go files has no imports.
		found, _ := build.ImportDir(dir, 0)
		for _, imported := range found.Imports {
			if rest, ours := strings.CutPrefix(imported, module); ours && layerOf(path.Clean("."+rest)) < layerOf(filepath.ToSlash(dir)) {
				t.Errorf("%s imports %s, which is above it", dir, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
