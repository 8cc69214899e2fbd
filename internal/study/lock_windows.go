package study

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func tryLock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}

// hasLock relies on Windows refusing to read a locked byte, even past the end of the file.
func hasLock(file *os.File) bool {
	_, err := file.Read(make([]byte, 1))
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
