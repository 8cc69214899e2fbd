package kernel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a worker polls before it sleeps. A training step hands out
// work every few microseconds, and waking a thread takes tens of them.
const spinTime = 200 * time.Microsecond

// Pool shares tasks among the calling goroutine and workers that stay alive
// between calls. Tasks run with denormal numbers flushed to zero.
type Pool struct {
	threads int
	wake    chan struct{}
	// job and tasks are written only while no task is unfinished.
	job                   func(task, thread int)
	tasks                 int
	unclaimed, unfinished atomic.Int64
	asleep                atomic.Int64
}

// NewPool starts a pool. Close ends it.
func NewPool(threads int) *Pool {
	p := &Pool{threads: max(threads, 1)}
	p.wake = make(chan struct{}, p.threads-1)
	for thread := 1; thread < p.threads; thread++ {
		go p.serve(thread)
	}
	return p
}

// Threads returns the number of threads, the caller's included.
func (p *Pool) Threads() int { return p.threads }

// Close ends the workers.
func (p *Pool) Close() { close(p.wake) }

// Run calls job for each task from 0, with the number of the thread that took it,
// and returns when all are done. It is not safe for concurrent use.
func (p *Pool) Run(tasks int, job func(task, thread int)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer restoreDenormals(flushDenormals())
	if tasks == 1 {
		job(0, 0)
		return
	}
	p.job, p.tasks = job, tasks
	p.unfinished.Store(int64(tasks))
	p.unclaimed.Store(int64(tasks))
	// A worker that misses this call only costs time: the caller takes what is left.
	for range min(int(p.asleep.Load()), tasks-1) {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	p.work(0)
	for !spinUntil(func() bool { return p.unfinished.Load() == 0 }, 10*spinTime) {
		time.Sleep(time.Microsecond) // A worker has lost its CPU: let it have ours.
	}
}

func (p *Pool) work(thread int) {
	for left := p.unclaimed.Load(); left > 0; left = p.unclaimed.Load() {
		if p.unclaimed.CompareAndSwap(left, left-1) {
			p.job(p.tasks-int(left), thread)
			p.unfinished.Add(-1)
		}
	}
}

func (p *Pool) serve(thread int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer restoreDenormals(flushDenormals())
	for open := true; open; {
		for spinUntil(func() bool { return p.unclaimed.Load() > 0 }, spinTime) {
			p.work(thread)
		}
		p.asleep.Add(1)
		_, open = <-p.wake
		p.asleep.Add(-1)
	}
}

// spinUntil polls a condition for at most about the given time.
func spinUntil(condition func() bool, limit time.Duration) bool {
	for start := time.Now(); !condition(); {
		if time.Since(start) > limit {
			return false
		}
	}
	return true
}
