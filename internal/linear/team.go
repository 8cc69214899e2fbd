package linear

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// Team shares independent tasks among threads, each with a Multiplier of its own.
// It needs no Close, and is not safe for concurrent use.
type Team []*Multiplier

// NewTeam returns a team of one thread or more.
func NewTeam(threads int) Team {
	team := make(Team, max(threads, 1))
	for i := range team {
		team[i] = NewMultiplier(1)
	}
	return team
}

// Each calls task with 0 to count-1, and starts no more tasks once ctx is done.
func (t Team) Each(ctx context.Context, count int, task func(m *Multiplier, i int)) error {
	var next atomic.Int64
	work := func(m *Multiplier) {
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			task(m, i)
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < min(len(t), count); thread++ {
		others.Go(func() { work(t[thread]) })
	}
	work(t[0])
	others.Wait()
	return ctx.Err()
}

// Try is Each for tasks that can fail. Its error is the context's, or else that of the first task in order that has one.
func (t Team) Try(ctx context.Context, count int, task func(m *Multiplier, i int) error) error {
	failures := make([]error, count)
	err := t.Each(ctx, count, func(m *Multiplier, i int) { failures[i] = task(m, i) })
	return cmp.Or(err, cmp.Or(failures...))
}

// All is Try for tasks of different kinds. The longest should come first.
func (t Team) All(ctx context.Context, tasks ...func(m *Multiplier) error) error {
	return t.Try(ctx, len(tasks), func(m *Multiplier, i int) error { return tasks[i](m) })
}

// EachBlock is Each for the numbers below count, in runs of at most size.
func (t Team) EachBlock(ctx context.Context, count, size int, task func(m *Multiplier, from, to int)) error {
	return t.Each(ctx, (count+size-1)/size, func(m *Multiplier, i int) { task(m, i*size, min((i+1)*size, count)) })
}

// Share gives each thread one run of the numbers below count. It is for short work that needs no Multiplier.
func Share(count, threads int, task func(from, to int)) {
	const shortestRun = 32
	size := max(count/max(threads, 1)+1, shortestRun)
	var others sync.WaitGroup
	for from := size; from < count; from += size {
		others.Go(func() { task(from, min(from+size, count)) })
	}
	task(0, min(size, count))
	others.Wait()
}
