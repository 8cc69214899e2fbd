// Package memory says how much memory there is. Go cannot recover from an
// allocation that fails, so sizes that come from users are checked against it first.
package memory

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Total returns the bytes of the machine's memory, or of the container's or batch job's if less.
var Total = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		// An error means that this source sets no limit here.
		if limit, err := source(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
})
