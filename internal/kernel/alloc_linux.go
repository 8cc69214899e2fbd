package kernel

import "golang.org/x/sys/unix"

// adviseHugePages is a hint, so its error does not matter. A row of a wide layer
// fills a small page, and so a product would miss the address cache on every row.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// discardPages leaves the memory valid, and full of zeros. If it fails, the pages wait for the collector.
func discardPages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_DONTNEED) }
