//go:build unix

package study

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// These are POSIX record locks, not flock: network file systems share them
// between hosts, and they can be tested without being taken.

func tryLock(file *os.File) error {
	err := unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return errLocked
	}
	return err
}

func hasLock(file *os.File) bool {
	probe := unix.Flock_t{Type: unix.F_RDLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &probe) == nil && probe.Type != unix.F_UNLCK
}
