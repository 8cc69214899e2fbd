package kernel

import "golang.org/x/sys/unix"

// adviseHugePages is a hint, so its error does not matter. A row of a wide layer
// fills a small page, and so a product would miss the address cache on every row.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// discardPages leaves the memory valid, and full of zeros. If it reports a failure, the pages are as they were.
func discardPages(memory []byte) bool { return unix.Madvise(memory, unix.MADV_DONTNEED) == nil }
