package kernel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread polls before it sleeps. It outlasts a task, since
// waking a thread can take as long as one, above all in a virtual machine.
const spinTime = time.Millisecond

// Pool shares tasks among the calling goroutine and workers that stay alive
// between calls. Tasks run with denormal numbers flushed to zero.
//
// Each thread starts on its own run of tasks, and only then helps with the others'.
// So the same columns stay with the same core from one operation to the next, which
// matters where cores share no cache.
type Pool struct {
	threads int
	wake    chan struct{}
	shares  []share
	// job is written only while no task is unfinished.
	job                       func(task, thread int)
	round, unfinished, asleep atomic.Int64
}

// share is a run of unclaimed tasks: the first in the low 32 bits, the end in the high.
type share struct {
	bounds atomic.Uint64
	_      [120]byte // A cache line of its own.
}

// claim takes the first task or the last.
func (s *share) claim(first bool) (task int, ok bool) {
	for {
		bounds := s.bounds.Load()
		from, to := uint32(bounds), uint32(bounds>>32)
		switch {
		case from == to:
			return 0, false
		case first && s.bounds.CompareAndSwap(bounds, bounds+1):
			return int(from), true
		case !first && s.bounds.CompareAndSwap(bounds, bounds-1<<32):
			return int(to - 1), true
		}
	}
}

// NewPool starts a pool. Close ends it.
func NewPool(threads int) *Pool {
	p := &Pool{threads: max(threads, 1)}
	p.wake, p.shares = make(chan struct{}, p.threads-1), make([]share, p.threads)
	p.asleep.Store(int64(p.threads - 1))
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
	p.job = job
	p.unfinished.Store(int64(tasks))
	for i := range p.shares {
		p.shares[i].bounds.Store(uint64(ceilDiv(tasks*i, p.threads)) | uint64(ceilDiv(tasks*(i+1), p.threads))<<32)
	}
	p.round.Add(1)
	// A worker that misses this call only costs time: the caller takes what is left.
	for range min(int(p.asleep.Load()), tasks-1) {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
	p.work(0)
	for !spinUntil(func() bool { return p.unfinished.Load() == 0 }) {
		// A worker has lost its CPU: let it have ours. Sleeping frees it for the system, but
		// Go would run a woken sleeper again before a worker that it has preempted.
		runtime.Gosched()
		time.Sleep(time.Microsecond)
	}
}

func (p *Pool) work(thread int) {
	finished := int64(0)
	for i := range p.threads {
		s := &p.shares[(thread+i)%p.threads]
		for task, ok := s.claim(i == 0); ok; task, ok = s.claim(i == 0) {
			p.job(task, thread)
			finished++
		}
	}
	p.unfinished.Add(-finished)
}

// serve is a worker's life. It starts asleep, since many a pool never has work to share.
func (p *Pool) serve(thread int) {
	for range p.wake {
		p.asleep.Add(-1)
		p.workUntilIdle(thread)
		p.asleep.Add(1)
	}
}

// workUntilIdle holds a thread of the system only while rounds keep coming. Sleepers that kept
// theirs would add up, over the pools of concurrent calls, to Go's fatal limit of 10,000.
func (p *Pool) workUntilIdle(thread int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer restoreDenormals(flushDenormals())
	seen := int64(0)
	for spinUntil(func() bool { return p.round.Load() != seen }) {
		seen = p.round.Load()
		p.work(thread)
	}
}

// spinUntil polls a condition for about spinTime.
func spinUntil(condition func() bool) bool {
	for start := time.Now(); !condition(); {
		if time.Since(start) > spinTime {
			return false
		}
	}
	return true
}
