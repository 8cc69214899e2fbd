package setting

import (
	"cmp"
	"slices"
	"strings"
)

// Nearest returns the name that the user most likely meant by word. There must
// be at least one name.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word)
	// An abbreviation such as "lr" or "batch" is many edits from its name, so
	// names that hold all of the word's letters in order come first.
	rank := func(name string) int {
		distance := editDistance(word, name)
		if distance == len(name)-len(word) && word != "" && name[0] == word[0] {
			return distance
		}
		return distance + 1<<16
	}
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
