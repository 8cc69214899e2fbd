package cluster

import (
	"context"
	"sync"
	"sync/atomic"
)

// forEach calls task with 0 to count-1 on up to threads goroutines, and starts
// no more tasks once ctx is done.
func forEach(ctx context.Context, count, threads int, task func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(max(threads, 1), count) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				task(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
