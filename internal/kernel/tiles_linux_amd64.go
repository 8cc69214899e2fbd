package kernel

import (
	"sync"

	"golang.org/x/sys/unix"
)

// tilesPermitted asks Linux, once, to let all of this process's threads use AMX. Their signal frames then
// take about 11 KB, which Go's signal stacks of 32 KB hold. Linux refuses if it is older than 5.16, or
// if a thread of foreign code has a signal stack that is too small.
var tilesPermitted = sync.OnceValue(func() bool {
	const requestPermission, tileData = 0x1023, 18 // ARCH_REQ_XCOMP_PERM and XFEATURE_XTILEDATA
	_, _, errno := unix.Syscall(unix.SYS_ARCH_PRCTL, requestPermission, tileData, 0)
	return errno == 0
})
