package output_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/facetclust/facet/internal/output"
)

func TestAFoldersDigestFollowsItsDataAlone(t *testing.T) {
	digest := func(files map[string]string) string {
		dir, tree := filepath.Join(t.TempDir(), "data"), fstest.MapFS{}
		for name, content := range files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if err := os.CopyFS(dir, tree); err != nil {
			t.Fatal(err)
		}
		inputs, err := output.Inputs([]string{dir})
		if err != nil {
			t.Fatal(err)
		}
		return inputs[0].SHA256
	}
	// Stored trials are found by it. It is that of: sha256sum matrix.mtx.gz site=a/0.parquet | sha256sum
	const want = "78b133c2f5bcf603979d41c9cf72b7d770e0278974bab4c427d299b61409bd2b"
	if got := digest(map[string]string{
		"matrix.mtx.gz": "1", "site=a/0.parquet": "2",
		"plan.toml": "x", "._matrix.mtx.gz": "x", "results/trials/old.tsv": "x",
	}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, other := range []map[string]string{
		{"matrix.mtx.gz": "1", "site=a/0.parquet": "3"},
		{"matrix.mtx.gz": "1", "site=b/0.parquet": "2"},
		{"matrix.mtx.gz": "1", "site=a/0.parquet": "2", "barcodes.tsv": ""},
	} {
		if digest(other) == want {
			t.Errorf("%v has the same digest", other)
		}
	}
}
