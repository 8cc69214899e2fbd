package matrix

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// Stratified is Sample in which each group has its share of the limit, but at least so many
// of its rows if it has them. So it may return more than limit. groups has an element for every row there is.
func Stratified(rows, groups []int, limit, least int, random *rand.Rand) []int {
	members := map[int][]int{}
	for _, row := range rows {
		members[groups[row]] = append(members[groups[row]], row)
	}
	var drawn []int
	for _, group := range slices.Sorted(maps.Keys(members)) {
		share := float64(len(members[group])) / float64(len(rows))
		drawn = append(drawn, Sample(members[group], max(int(share*float64(limit)+0.5), least), random)...)
	}
	slices.Sort(drawn)
	return drawn
}
