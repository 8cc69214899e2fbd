// Package setting lists, changes and stores the fields of a method's settings
// struct, so that a method declares each setting once:
//
//	Epochs int `set:"epochs" help:"passes over the data" min:"1"`
//
// A field is an int, a float64, a bool, a string or a []int. The optional tags
// min, max and above bound a number, or each number of a list, and choices
// lists the values of a string, with commas between them. The fields of an
// embedded struct count as the outer struct's own.
//
// Every function takes a pointer to such a struct.
package setting

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Setting describes one setting and its current value.
type Setting struct {
	Key   string
	Value any
	Help  string
	// Accepts says in words which values are valid.
	Accepts string
}

// Text returns the value as Set reads it.
func (s Setting) Text() string { return text(s.Value) }

// List returns the settings in the order of their declaration.
func List(settings any) []Setting {
	var list []Setting
	for _, f := range fieldsOf(settings) {
		list = append(list, Setting{Key: f.key(), Value: f.get(), Help: f.tag.Get("help"), Accepts: f.accepts()})
	}
	return list
}

// Set changes one setting. The error for an unknown key names the nearest one.
func Set(settings any, key, value string) error {
	var keys []string
	for _, f := range fieldsOf(settings) {
		if f.key() == key {
			if !f.set(strings.TrimSpace(value)) {
				return fmt.Errorf("setting %s must be %s, not %q", key, f.accepts(), value)
			}
			return nil
		}
		keys = append(keys, f.key())
	}
	if len(keys) == 0 {
		return fmt.Errorf("unknown setting %q: the method has no settings", key)
	}
	return fmt.Errorf("unknown setting %q: did you mean %q?", key, Nearest(key, keys))
}

// Apply sets every key of changes. It works in the keys' order, so that the
// same mistakes always give the same error.
func Apply(settings any, changes map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		if err := Set(settings, key, changes[key]); err != nil {
			return err
		}
	}
	return nil
}

// Values returns the settings by key. Its JSON is what Decode reads.
func Values(settings any) map[string]any {
	values := make(map[string]any)
	for _, s := range List(settings) {
		values[s.Key] = s.Value
	}
	return values
}

// Decode sets the keys of a JSON object, with the checks of Set. A key that the
// object lacks keeps its value, so that a new setting does not outdate old models.
func Decode(settings any, object []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(object, &values); err != nil {
		return fmt.Errorf("settings are not a JSON object: %w", err)
	}
	changes := make(map[string]string, len(values))
	for key, raw := range values {
		var word string
		if json.Unmarshal(raw, &word) != nil {
			// Numbers and booleans are spelled as Set reads them, and lists but for their brackets.
			word = strings.Trim(string(raw), "[]")
		}
		changes[key] = word
	}
	return Apply(settings, changes)
}

func fieldsOf(settings any) []field {
	value := reflect.ValueOf(settings).Elem()
	var fields []field
	for _, f := range reflect.VisibleFields(value.Type()) {
		if _, ok := f.Tag.Lookup("set"); ok {
			fields = append(fields, field{tag: f.Tag, value: value.FieldByIndex(f.Index)})
		}
	}
	return fields
}
