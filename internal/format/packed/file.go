package packed

import (
	"io"
	"os"

	"github.com/facetclust/facet/internal/format"
)

// ReadFile hands the content of a file to read, and adds the file's name to its error.
func ReadFile[T any](path string, read func(*io.SectionReader) (T, error)) (none T, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return none, err
	}
	content, err := read(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return none, format.InFile(path, err)
	}
	return content, nil
}
