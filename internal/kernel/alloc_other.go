//go:build !linux

package kernel

func adviseHugePages([]byte) {}

func discardPages([]byte) {}
