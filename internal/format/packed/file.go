package packed

import (
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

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

// Unzip returns the content of a file that may be gzipped, and the most bytes that it can have.
func Unzip(content *io.SectionReader) (_ io.Reader, size int64, _ error) {
	var magic [2]byte
	if _, err := content.ReadAt(magic[:], 0); err != nil || string(magic[:]) != "\x1f\x8b" {
		return content, content.Size(), nil //nolint:nilerr // A file this short is not gzipped.
	}
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return nil, 0, format.Damaged("%w", err)
	}
	return unzipped, content.Size() * format.MaxInflation, nil
}
