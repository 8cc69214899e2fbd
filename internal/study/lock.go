package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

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

// awaitLock is lock, but makes the file's folder, and waits for another process to be done.
func awaitLock(ctx context.Context, path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if held, err := lock(path); !errors.Is(err, errLocked) {
			return held, err
		}
		time.Sleep(pollInterval)
	}
	return nil, ctx.Err()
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
