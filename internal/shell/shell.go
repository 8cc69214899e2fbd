// Package shell writes words for a command line that a person will paste.
package shell

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./-][\w./:,=+-]*$`)

// Quote quotes a word so that it stays one word when pasted into a shell.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
