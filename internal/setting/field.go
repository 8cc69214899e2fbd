package setting

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// field is one tagged field of a settings struct.
type field struct {
	tag   reflect.StructTag
	value reflect.Value
}

// bounds lists the tags that limit a number.
var bounds = []struct {
	tag, words string
	holds      func(x, limit float64) bool
}{
	{"min", "at least", func(x, limit float64) bool { return x >= limit }},
	{"above", "above", func(x, limit float64) bool { return x > limit }},
	{"max", "at most", func(x, limit float64) bool { return x <= limit }},
}

func (f field) key() string { return f.tag.Get("set") }

// get returns a copy of the value. A named string becomes a plain one, since users cannot name its type.
func (f field) get() any {
	if f.value.Kind() == reflect.String {
		return f.value.String()
	}
	if list, ok := f.value.Interface().([]int); ok {
		return append([]int{}, list...)
	}
	return f.value.Interface()
}

// set stores the value that text spells and reports true, if it is valid.
func (f field) set(text string) bool {
	value, ok := f.parse(text)
	if ok {
		f.value.Set(reflect.ValueOf(value).Convert(f.value.Type()))
	}
	return ok
}

func (f field) parse(text string) (value any, ok bool) {
	switch f.value.Kind() {
	case reflect.Int:
		return f.parseInt(text)
	case reflect.Float64:
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) && f.inBounds(x)
	case reflect.Bool:
		b, err := strconv.ParseBool(text)
		return b, err == nil
	case reflect.Slice:
		return f.parseInts(text)
	default:
		choices := f.choices()
		return text, choices == nil || slices.Contains(choices, text)
	}
}

func (f field) parseInt(text string) (n int, ok bool) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	return n, err == nil && f.inBounds(float64(n))
}

func (f field) parseInts(text string) (list []int, ok bool) {
	list = []int{}
	if text == "" {
		return list, true
	}
	for element := range strings.SplitSeq(text, ",") {
		n, ok := f.parseInt(element)
		if !ok {
			return nil, false
		}
		list = append(list, n)
	}
	return list, true
}

func (f field) inBounds(x float64) bool {
	for _, b := range bounds {
		if limit, err := strconv.ParseFloat(f.tag.Get(b.tag), 64); err == nil && !b.holds(x, limit) {
			return false
		}
	}
	return true
}

func (f field) choices() []string {
	if choices, ok := f.tag.Lookup("choices"); ok {
		return strings.Split(choices, ",")
	}
	return nil
}

// accepts says in words which values are valid.
func (f field) accepts() string {
	switch f.value.Kind() {
	case reflect.Int:
		return "a whole number" + f.boundsInWords(", ")
	case reflect.Float64:
		return "a number" + f.boundsInWords(", ")
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "whole numbers with commas between them" + f.boundsInWords(", each ")
	default:
		if choices := f.choices(); choices != nil {
			return "one of " + strings.Join(choices, ", ")
		}
		return "text"
	}
}

func (f field) boundsInWords(prefix string) string {
	var words []string
	for _, b := range bounds {
		if limit, ok := f.tag.Lookup(b.tag); ok {
			words = append(words, b.words+" "+limit)
		}
	}
	if words == nil {
		return ""
	}
	return prefix + strings.Join(words, " and ")
}

func text(value any) string {
	list, ok := value.([]int)
	if !ok {
		return fmt.Sprint(value)
	}
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ",")
}
