package load

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
	"github.com/facetclust/facet/internal/format/delimited"
	"github.com/facetclust/facet/internal/format/matlab"
	"github.com/facetclust/facet/internal/format/npy"
	"github.com/facetclust/facet/internal/format/parquet"
	"github.com/facetclust/facet/internal/format/xlsx"
)

// file is one input.
type file struct {
	path string
	// name is the file's name less its extension, which is in lower case and less any .gz.
	name, extension string
	// alone says that this is the only input, so that names within it need no prefix.
	alone bool
}

// nameOf names a view that is one part of the file.
func (f file) nameOf(part string) string {
	if f.alone {
		return part
	}
	return f.name + "." + part
}

// describeFiles checks that the paths are different files, and gives them different names.
func describeFiles(paths []string) ([]file, error) {
	files := make([]file, len(paths))
	uses := make(map[string]int)
	for i, path := range paths {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: %w; check the path", path, fs.ErrNotExist)
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder: name the files in it, as in %s", path, filepath.Join(path, "*.csv"))
		case slices.ContainsFunc(paths[:i], func(earlier string) bool { return sameFile(earlier, path) }):
			return nil, fmt.Errorf("%s is given twice: give each view once", path)
		}
		base := strings.TrimSuffix(filepath.Base(path), ".gz")
		extension := filepath.Ext(base)
		files[i] = file{path, strings.TrimSuffix(base, extension), strings.ToLower(extension), len(paths) == 1}
		uses[files[i].name]++
	}
	for i, f := range files {
		if uses[f.name] > 1 {
			files[i].name = filepath.ToSlash(f.path)
		}
	}
	return files, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// open reads the files into l.input.
func (l *loader) open(ctx context.Context, paths []string) error {
	// Label files may be among the inputs, so the views are counted later.
	if len(paths) > 2*format.MaxViews {
		return fmt.Errorf("%d files are past the limit of %d views; give fewer", len(paths), format.MaxViews)
	}
	files, err := describeFiles(paths)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		l.paths = append(l.paths, f.path)
		if err := l.read(f); err != nil {
			return err
		}
	}
	return nil
}

// read adds what a file holds to the input.
func (l *loader) read(f file) error {
	switch f.extension {
	case ".mat":
		return l.readVariables(f, matlab.Read)
	case ".npy", ".npz":
		return l.readVariables(f, npy.Read)
	case ".h5ad", ".h5mu":
		return l.readAnnData(f)
	case ".xlsx", ".xlsm":
		return l.readTables(f, xlsx.Read)
	case ".parquet", ".pq":
		return l.readTables(f, parquet.Read)
	case ".xls", ".ods", ".rds", ".rda", ".rdata", ".pkl", ".pickle", ".pt", ".h5", ".hdf5", ".loom", ".mtx", ".json", ".feather",
		".zip", ".bz2", ".xz", ".zst":
		return fmt.Errorf("%s: %s files are not read; save the data as CSV, xlsx, Parquet, npy, npz, mat, h5ad or h5mu", f.path, f.extension)
	}
	return l.readTables(f, delimited.Read)
}
