package packed

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapFile maps the first bytes of a file for reading. The mapping outlives the file's Close.
func mapFile(file *os.File, size int) ([]byte, error) {
	object, err := windows.CreateFileMapping(windows.Handle(file.Fd()), nil, windows.PAGE_READONLY, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(object) }() // The view keeps the object alive.
	address, err := windows.MapViewOfFile(object, windows.FILE_MAP_READ, 0, 0, uintptr(size))
	if err != nil {
		return nil, err
	}
	// The address is outside Go's heap, so the collector cannot have moved it.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

// unmapFile can fail only for memory that is no mapping.
func unmapFile(memory []byte) { _ = windows.UnmapViewOfFile(addressOf(memory)) }

// evictPages unlocks pages that are not locked. That reports an error, and takes them out of the working set.
func evictPages(memory []byte) { _ = windows.VirtualUnlock(addressOf(memory), uintptr(len(memory))) }

func addressOf(memory []byte) uintptr { return uintptr(unsafe.Pointer(&memory[0])) }
