package kernel

import (
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestPoolRunsEachTaskOnce(t *testing.T) {
	pool := NewPool(4)
	defer pool.Close()
	for tasks := range 200 {
		counts := make([]int, tasks)
		pool.Run(tasks, func(task, _ int) { counts[task]++ })
		if !slices.Equal(counts, slices.Repeat([]int{1}, tasks)) {
			t.Fatalf("%d tasks ran %v times", tasks, counts)
		}
	}
}

func TestSleepingWorkersHoldNoThreads(t *testing.T) {
	const pools, threads = 40, 4
	created := pprof.Lookup("threadcreate")
	before := created.Count()
	for range pools {
		pool := NewPool(threads)
		defer pool.Close()
		// No task ends until all have begun, so every worker must wake and take one.
		var begun sync.WaitGroup
		begun.Add(threads)
		pool.Run(threads, func(int, int) {
			begun.Done()
			begun.Wait()
		})
		for pool.asleep.Load() < threads-1 {
			time.Sleep(spinTime)
		}
	}
	if made := created.Count() - before; made > pools+2*runtime.GOMAXPROCS(0) {
		t.Errorf("%d idle pools made %d threads", pools, made)
	}
}
