package kernel

// This is apart from native_arm64.go, since go generate skips the files of other architectures.
//go:generate go run -C _generate ./neon -out ../kernel_arm64.s -stubs ../stubs_arm64.go
