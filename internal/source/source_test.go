package source

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSplitFindsTheFileAmongColons(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "classes.csv")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"classes.csv": "", "classes.csv:type": "type", "classes.csv:a:b": "a:b", file + ":type": "type"} {
		if path, column, exists := Split(dir, text); path != file || column != want || !exists {
			t.Errorf("%s gave %q, %q, %v", text, path, column, exists)
		}
	}
	for _, text := range []string{"", "type", "other.csv:type", "."} {
		if _, _, exists := Split(dir, text); exists {
			t.Errorf("%q is no file", text)
		}
	}
}
