//go:build !amd64 && !arm64

package kernel

func native() []*Set { return nil }

func flushDenormals() (mode uint32) { return 0 }

func restoreDenormals(uint32) {}
