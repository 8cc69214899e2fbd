package output

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Digest identifies a file, or a folder of input, by its content.
type Digest struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256,omitempty"`
}

// Input identifies an input of a fit.
type Input = Digest

// Inputs identifies files and folders by their SHA-256. A pipe gets none: it cannot be read twice.
func Inputs(paths []string) ([]Digest, error) {
	inputs := make([]Digest, len(paths))
	for i, path := range paths {
		inputs[i].Path = path
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case info.IsDir():
			inputs[i].SHA256, err = hash(func(w io.Writer) error { return listFolder(w, path, "") })
		case info.Mode().IsRegular():
			inputs[i].SHA256, err = hashFile(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// Identify returns what files will hold once they are written, with their paths from dir. It is never nil.
func Identify(dir string, files []File) ([]Digest, error) {
	digests := make([]Digest, len(files))
	for i, file := range files {
		path, err := filepath.Rel(dir, file.Path)
		if err != nil {
			return nil, err
		}
		digests[i].Path = filepath.ToSlash(path)
		if digests[i].SHA256, err = hash(file.Write); err != nil {
			return nil, err
		}
	}
	return digests, nil
}

// Matches reports whether the file at path has the digest's content.
func (d Digest) Matches(path string) bool {
	sum, err := hashFile(path)
	return err == nil && sum == d.SHA256
}

// folderPart matches the files of a folder that can be read as input: a 10x matrix, or Parquet parts.
var folderPart = regexp.MustCompile(`(?i)\.(mtx|tsv|parquet)(\.gz)?$`)

// listFolder writes the SHA-256 and the name of each part of a folder, as sha256sum does. Other files
// do not count, so that a plan or a result may lie beside the data. The keys of stored trials rest on this.
func listFolder(w io.Writer, root, below string) error {
	entries, err := os.ReadDir(filepath.Join(root, below))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := below + entry.Name()
		path := filepath.Join(root, name)
		info, err := os.Stat(path) // Unlike the entry, this follows a link.
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir() && strings.Contains(entry.Name(), "="):
			if err := listFolder(w, root, name+"/"); err != nil {
				return err
			}
		case info.Mode().IsRegular() && folderPart.MatchString(name):
			sum, err := hashFile(path)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "%s  %s\n", sum, name)
		}
	}
	return nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return hash(func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}

func hash(write func(io.Writer) error) (string, error) {
	sum := sha256.New()
	if err := write(sum); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
