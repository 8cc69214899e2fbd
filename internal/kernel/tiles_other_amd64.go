//go:build !linux

package kernel

// tilesPermitted is false, since each system has its own way to enable AMX, and only that of Linux is tested.
func tilesPermitted() bool { return false }
