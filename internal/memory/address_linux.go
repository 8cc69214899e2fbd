package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// arenaSize is the step by which Go's heap takes address space. It maps one step more to align the rest.
const arenaSize = 64 << 20

// addressSpace returns what RLIMIT_AS, which ulimit -v and Slurm set, leaves for the heap. The limit also
// counts the program, mapped files, and the several hundred megabytes that Go reserves and never touches.
func addressSpace() int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	besideHeap := max(mappedBytes()-measure("/memory/classes/total:bytes"), 0)
	return max(int64(limit.Cur)-besideHeap-2*arenaSize, 0)
}

// mappedBytes returns the address space that the process has taken, or 0 if /proc does not say.
func mappedBytes() int64 {
	var pages int64
	sizes, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(sizes), &pages)
	return pages * int64(os.Getpagesize())
}
