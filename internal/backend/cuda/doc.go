// Package cuda runs the engine's operations on an NVIDIA GPU.
//
// It loads the driver, cuBLAS and NVRTC when a device is opened, so building needs
// neither cgo nor a toolkit. That makes the binary dynamic, and so the back end is
// built only with the tag "cuda".
package cuda
