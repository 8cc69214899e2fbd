package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/setting"
)

// maxBytes bounds a plan's text.
const maxBytes = 256 << 10

// document is a TOML file that is being read. It keeps the first mistake, so
// that reading needs no check at every step.
type document struct {
	path string
	text []byte
	err  error
}

// value is a part of a document. Its raw is nil if the document lacks it. A
// method that finds the wrong type reports it, and returns the zero value.
type value struct {
	*document
	key string
	raw any
	at  *place
}

func readDocument(path string) (value, error) {
	file, err := os.Open(path)
	if err != nil {
		return value{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, encoding.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return value{}, err
	}
	if len(text) > maxBytes {
		return value{}, fault.Limit.Errorf("%s is larger than a plan may be (%d KiB): name a TOML file, or split it", path, maxBytes>>10)
	}
	root := make(map[string]any)
	if err := toml.Unmarshal(text, &root); err != nil {
		return value{}, syntaxError(path, text, err)
	}
	return value{&document{path: path, text: text}, "the plan", root, locate(text)}, nil
}

// syntaxError quotes the line, which shows any invisible character in it.
func syntaxError(path string, text []byte, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fault.Input.Errorf("%s: not valid TOML: %s", path, cause)
	}
	line, _ := syntax.Position()
	lines := strings.Split(string(text), "\n")
	return fault.Input.Errorf("%s:%d: not valid TOML at %.60q: %s", path, line, strings.TrimSuffix(lines[min(line, len(lines))-1], "\r"), cause)
}

// fail reports a mistake on v's line.
func (v value) fail(format string, args ...any) {
	if v.err == nil {
		line := 1 + bytes.Count(v.text[:v.at.offset], []byte("\n"))
		v.err = fault.Input.Errorf("%s:%d: %w", v.path, line, fault.Input.Errorf(format, args...))
	}
}

func (v value) mustBe(what string) {
	switch v.raw.(type) {
	case map[string]any:
		v.fail("%s must be %s, not a table", v.key, what)
	case []any:
		v.fail("%s must be %s, not a list", v.key, what)
	case string:
		v.fail("%s must be %s, not %q", v.key, what, v.raw)
	default:
		v.fail("%s must be %s, not %v", v.key, what, v.raw)
	}
}

func (v value) given() bool { return v.raw != nil }

// get returns the value of a key. An absent one has its table's place.
func (v value) get(key string) value {
	table, _ := v.raw.(map[string]any)
	return value{v.document, key, table[key], cmp.Or(v.at.keys[key], v.at)}
}

// entries returns a table's values in the order of the file.
func (v value) entries() []value {
	table, ok := v.raw.(map[string]any)
	if !ok && v.given() {
		v.mustBe("a table, such as { key = value }")
	}
	var entries []value
	for key := range maps.Keys(table) {
		entries = append(entries, v.get(key))
	}
	slices.SortFunc(entries, func(a, b value) int { return cmp.Compare(a.at.offset, b.at.offset) })
	return entries
}

// only reports the first key of a table that is not among keys.
func (v value) only(keys []string) {
	for _, entry := range v.entries() {
		if slices.Contains(keys, entry.key) || v.err != nil {
			continue
		}
		if slices.Contains(planKeys, entry.key) {
			entry.fail("%s is not a key of %s: move it above the first heading in brackets", entry.key, v.key)
		}
		entry.fail("unknown key %q in %s: did you mean %q?", entry.key, v.key, setting.Nearest(entry.key, keys))
	}
}

// list takes a single value as a list of one.
func (v value) list() []value {
	if !v.given() {
		return nil
	}
	raws, ok := v.raw.([]any)
	if !ok {
		return []value{v}
	}
	if len(raws) == 0 {
		v.fail("%s is empty: give it a value, or leave it out", v.key)
	}
	items := make([]value, len(raws))
	for i, raw := range raws {
		items[i] = value{v.document, v.key, raw, v.at.items[i]}
	}
	return items
}

// distinct reads a list in which nothing may be repeated.
func distinct[T comparable](v value, read func(value) T) []T {
	var list []T
	seen := make(map[T]bool)
	for _, item := range v.list() {
		element := read(item)
		if seen[element] {
			item.fail("%s has %v twice: keep one", v.key, element)
		}
		list, seen[element] = append(list, element), true
	}
	return list
}

// word reads text on one line, or a whole number.
func (v value) word() string {
	switch raw := v.raw.(type) {
	case nil:
	case int64:
		return strconv.FormatInt(raw, 10)
	case string:
		if strings.ContainsFunc(raw, unicode.IsControl) {
			v.mustBe("text without line breaks or tabs (in a path, write / for \\)")
		}
		return raw
	default:
		v.mustBe("text in quotes")
	}
	return ""
}

func (v value) oneOf(words ...string) string {
	word, _ := v.raw.(string)
	if !slices.Contains(words, word) {
		v.mustBe(`one of "` + strings.Join(words, `", "`) + `"`)
	}
	return word
}

func (v value) yes() bool {
	answer, ok := v.raw.(bool)
	if !ok && v.given() {
		v.mustBe("true or false")
	}
	return answer
}

func (v value) count() uint64 {
	n, ok := v.raw.(int64)
	if !ok || n < 0 {
		v.mustBe("a whole number, at least 0")
	}
	return uint64(n)
}

func (v value) between(least, most float64) float64 {
	x, ok := v.raw.(float64)
	if n, whole := v.raw.(int64); whole {
		x, ok = float64(n), true
	}
	if !ok || !(x >= least && x <= most) {
		v.mustBe(fmt.Sprintf("a number from %g to %g", least, most))
	}
	return x
}

// spelled returns a setting's value as --set takes it.
func (v value) spelled() string {
	switch raw := v.raw.(type) {
	case bool:
		return strconv.FormatBool(raw)
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64)
	case []any:
		words := make([]string, len(raw))
		for i, element := range raw {
			words[i] = fmt.Sprint(element)
		}
		return strings.Join(words, ",")
	case int64, string:
		return v.word()
	}
	v.mustBe("a number, true, false, text or a list of widths")
	return ""
}
