//go:build unix

package packed

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile maps the first bytes of a file for reading. The mapping outlives the file's Close.
func mapFile(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
}

// unmapFile can fail only for memory that is no mapping.
func unmapFile(memory []byte) { _ = unix.Munmap(memory) }

// evictPages is advice, so a refusal does no harm.
func evictPages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_DONTNEED) }
