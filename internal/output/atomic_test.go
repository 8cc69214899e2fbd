package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetclust/facet/internal/output"
)

func TestAFailedWriteLeavesTheEarlierResultWhole(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "first"), filepath.Join(dir, "second")
	writing := func(path, text string, failure error) output.File {
		return output.File{Path: path, Write: func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		}}
	}
	if err := output.WriteAll(writing(first, "old", nil), writing(second, "old", nil)); err != nil {
		t.Fatal(err)
	}

	full := errors.New("the disk is full")
	err := output.WriteAll(writing(first, "new", nil), writing(second, "new", full))
	if !errors.Is(err, full) || !strings.Contains(err.Error(), second) {
		t.Errorf("got %v, want the cause and the path", err)
	}
	for _, path := range []string{first, second} {
		if content, err := os.ReadFile(path); err != nil || string(content) != "old" {
			t.Errorf("%s holds %q, %v", path, content, err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("drafts were left behind: %v", files)
	}
}

func TestCheckNeverLetsAFolderBeReplaced(t *testing.T) {
	if err := output.Check(true, t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a plain file") {
		t.Errorf("got %v", err)
	}
}
