package backend

// Device runs programs.
type Device interface {
	// Close frees all that the device holds.
	Close() error
}
