package study

import (
	"errors"
	"fmt"
	"os"

	"github.com/facetclust/facet/fault"
)

var errLocked = errors.New("another process is at work there")

// lock takes a file's lock until the file is closed or the process ends, however
// it ends. A process that holds a lock must not open its file again.
func lock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := tryLock(file); err != nil {
		file.Close()
		if !errors.Is(err, errLocked) {
			err = fmt.Errorf("%w: put the plan's output on a file system that has locks", err)
		}
		return nil, fault.File.Errorf("cannot lock %s: %w", path, err)
	}
	return file, nil
}

// isLocked reports whether another process holds a file's lock.
func isLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return hasLock(file)
}
