// Package seq holds the few functions on slices that package slices lacks.
package seq

import "slices"

// Filter returns a copy with the items that pass the test.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Every reports whether all items pass the test.
func Every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// Map returns what get makes of each item.
func Map[T, U any](items []T, get func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = get(item)
	}
	return out
}

// Prefer keeps the items that pass the test, unless none does.
func Prefer[T any](items []T, test func(T) bool) []T {
	if passed := Filter(items, test); len(passed) > 0 {
		return passed
	}
	return items
}

// Positions returns those below n that pass the test.
func Positions(n int, test func(int) bool) (passed []int) {
	for i := range n {
		if test(i) {
			passed = append(passed, i)
		}
	}
	return passed
}

// Pick returns the items at the given positions, and nil for nil.
func Pick[T any](items []T, at []int) []T {
	if items == nil {
		return nil
	}
	return Map(at, func(i int) T { return items[i] })
}

// GroupBy splits items by their key, and keeps their order.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := make(map[K]int)
	for _, item := range items {
		at, ok := places[key(item)]
		if !ok {
			at, places[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// UpTo returns the positions below n.
func UpTo(n int) []int {
	positions := slices.Grow([]int(nil), n)
	for i := range n {
		positions = append(positions, i)
	}
	return positions
}

// Where returns the positions that are marked.
func Where(marked []bool) []int { return Positions(len(marked), func(i int) bool { return marked[i] }) }

// Spaced copies at most so many elements, from all along a list.
func Spaced[T any](list []T, most int) []T {
	some := make([]T, min(len(list), most))
	for i := range some {
		some[i] = list[i*len(list)/len(some)]
	}
	return some
}
