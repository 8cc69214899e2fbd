package chart

import (
	"slices"
	"strconv"
	"unicode"
)

// Shorten cuts a name to at most that many letters, which must be 1 or more. It keeps
// both ends, since long names tend to differ at one of them.
func Shorten(name string, letters int) string {
	runes := []rune(name)
	if len(runes) <= letters {
		return string(runes)
	}
	return string(runes[:letters/2]) + "…" + string(runes[len(runes)-(letters-1)/2:])
}

// ShortenAll is Shorten for names that are read side by side. Those that would come out
// alike show the part in which they differ instead or, failing that, are numbered.
func ShortenAll(names []string, letters int) map[string]string {
	different := slices.Compact(slices.Sorted(slices.Values(names)))
	short, uses := make(map[string]string), make(map[string]int)
	for i, cut := range tellApart(different, letters) {
		if uses[cut]++; uses[cut] > 1 {
			cut += " (" + strconv.Itoa(uses[cut]) + ")"
		}
		short[different[i]] = cut
	}
	return short
}

// tellApart shortens names that all differ.
func tellApart(names []string, letters int) []string {
	const fewestLetters = 8
	short, alike := make([]string, len(names)), make(map[string][]int)
	for i, name := range names {
		short[i] = Shorten(name, letters)
		alike[short[i]] = append(alike[short[i]], i)
	}
	for _, places := range alike {
		if len(places) == 1 || letters < fewestLetters {
			continue
		}
		group := make([][]rune, len(places))
		for i, place := range places {
			group[i] = []rune(names[place])
		}
		for i, middle := range tellApart(middles(group, letters/4), letters-2) {
			short[places[i]] = "…" + middle + "…"
		}
	}
	return short
}

// middles cuts off the start and the end that all names share, but for up to reach letters that complete a word.
func middles(names [][]rune, reach int) []string {
	for range 2 {
		shared := len(names[0])
		for _, name := range names {
			for shared = min(shared, len(name)); !slices.Equal(name[:shared], names[0][:shared]); {
				shared--
			}
		}
		for least := max(shared-reach, 0); shared > least && unicode.In(names[0][shared-1], unicode.Letter, unicode.Digit); {
			shared--
		}
		for i := range names {
			names[i] = names[i][shared:]
			slices.Reverse(names[i])
		}
	}
	cut := make([]string, len(names))
	for i, name := range names {
		cut[i] = string(name)
	}
	return cut
}
