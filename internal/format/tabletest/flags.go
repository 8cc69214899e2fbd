package tabletest

import (
	"regexp"
	"strings"

	"github.com/facetclust/facet/fault"
)

var wordStart = regexp.MustCompile(`(\p{Ll}|ID)(\p{Lu})`)

// Message returns the text of an error with its options spelled as flags, which is how most users meet it.
func Message(err error) string {
	return fault.Message(err, func(o fault.Option) string {
		name := strings.TrimSuffix(strings.TrimPrefix(o.Field, "Options."), "Of")
		return strings.TrimSpace("--" + strings.ToLower(wordStart.ReplaceAllString(name, "$1-$2")) + " " + o.Value)
	})
}
