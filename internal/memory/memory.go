// Package memory says how much memory there is. Go cannot recover from an
// allocation that fails, so sizes that come from users are checked against it first.
package memory

import (
	"math"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Total returns the bytes that the heap may grow to: the least of the machine's memory,
// the container's or batch job's, and what the limit on the address space leaves.
func Total() int64 { return min(physical(), addressSpace()) }

// Available returns Total, less what was in use at the last garbage collection.
func Available() int64 { return max(Total()-measure("/gc/heap/live:bytes"), 0) }

var physical = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt)
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		// An error means that this source sets no limit here.
		if limit, err := source(); err == nil {
			least = min(least, limit)
		}
	}
	return int64(least)
})

// measure reads one of the runtime's sizes.
func measure(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
