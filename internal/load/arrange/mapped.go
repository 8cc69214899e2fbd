package arrange

import (
	"slices"

	"github.com/facetclust/facet/internal/format/packed"
	"github.com/facetclust/facet/internal/matrix"
)

// Files are the files that matrices read in place.
type Files []*packed.Mapped

// FilesOf returns the mapped files that a matrix reads.
func FilesOf(m matrix.Source) (files Files) {
	switch m := m.(type) {
	case *packed.Mapped:
		return Files{m}
	case derived:
		return m.files
	case Filled:
		return FilesOf(m.Source)
	case Stacked:
		for _, part := range m {
			files = append(files, FilesOf(part)...)
		}
	}
	return files
}

// derived is a matrix that reads mapped files through another.
type derived struct {
	matrix.Source
	files Files
}

// over returns m, which reads from base, such that FilesOf finds the files of base in it.
func over(base, m matrix.Source) matrix.Source {
	if files := FilesOf(base); files != nil {
		return derived{m, files}
	}
	return m
}

// Err reports the first file that has changed, or has been closed.
func (files Files) Err() error {
	for _, m := range files {
		if err := m.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the mappings, other than those that are kept.
func (files Files) Close(kept ...*packed.Mapped) {
	for _, m := range files {
		if !slices.Contains(kept, m) {
			m.Close()
		}
	}
}
