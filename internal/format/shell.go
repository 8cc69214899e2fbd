package format

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./-][\w./:,=+-]*$`)

// ShellWord quotes a word so that it stays one word when pasted into a shell.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
