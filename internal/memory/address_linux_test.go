package memory

import (
	"runtime"
	"syscall"
	"testing"
)

func TestWhatIsAvailableFitsTheAddressSpace(t *testing.T) {
	const room = 512 << 20
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: uint64(mappedBytes() + room), Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Setrlimit(syscall.RLIMIT_AS, &before); err != nil {
			t.Error(err)
		}
	})

	available := Available()
	if available < room/2 || available > room {
		t.Fatalf("%d bytes are available, where the limit leaves %d", available, room)
	}
	// The process ends here if the answer was too high.
	taken := make([]byte, available)
	runtime.GC()
	if left := Available(); left > arenaSize {
		t.Errorf("%d bytes are available after all were taken", left)
	}
	runtime.KeepAlive(taken)
}
