package packed

import (
	"fmt"
	"io"
	"os"

	"github.com/facetclust/facet/internal/format"
)

// ReadFile hands the content of a file to read, and adds the file's name to its error.
func ReadFile(path string, read func(*io.SectionReader) ([]format.Variable, error)) ([]format.Variable, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	variables, err := read(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return variables, nil
}
