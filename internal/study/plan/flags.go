package plan

import (
	"encoding/csv"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet"
)

// flagKeys are the keys that become a flag of facet fit. Each reader checks its
// value, and returns nothing for the flag's default, so that spelling out a
// default makes no new trial.
var flagKeys = []struct {
	key, flag string
	read      func(value) []string
}{
	{"k", "clusters", readK},
	{"preset", "preset", readWord},
	{"views", "views", readNames},
	{"scale", "scale", readScale},
	{"id-column", "id-column", readWord},
	{"samples-in", "samples-in", readOneOf("rows", "columns")},
	{"mask", "mask", readWord},
	{"drop", "drop", readNames},
	{"header", "header", readOneOf("yes", "no")},
	{"decimal", "decimal", readOneOf("point", "comma")},
	{"na", "na", func(v value) []string { return distinct(v, value.spelled) }},
	{"encoding", "encoding", readWord},
	{"kind", "kind", func(v value) []string { return distinct(v, value.word) }},
	{"precision", "precision", readPrecision},
	{"track", "track", func(v value) []string { return unless("0", strconv.FormatUint(v.count(), 10)) }},
}

func (s scope) flags() map[string][]string {
	flags := make(map[string][]string)
	for _, f := range flagKeys {
		if v := s.get(f.key); v.given() {
			flags[f.flag] = f.read(v)
		}
	}
	maps.DeleteFunc(flags, func(_ string, values []string) bool { return len(values) == 0 })
	return flags
}

func unless(usual, word string) []string {
	if word == usual {
		return nil
	}
	return []string{word}
}

func readWord(v value) []string { return unless("", v.word()) }

func readOneOf(words ...string) func(value) []string {
	return func(v value) []string { return []string{v.oneOf(words...)} }
}

// readNames quotes as list flags expect, so that a name may hold a comma.
func readNames(v value) []string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{distinct(v, value.word)}) // A builder takes every write.
	return []string{strings.TrimSuffix(line.String(), "\n")}
}

var kPattern = regexp.MustCompile(`^([2-9]|[1-9]\d{1,8})(?::([2-9]|[1-9]\d{1,8}))?$`)

func readK(v value) []string {
	k := v.spelled()
	switch match := kPattern.FindStringSubmatch(k); {
	case k == "labels":
	case match == nil:
		v.mustBe(`a whole number from 2, a range such as "2:12", or "labels"`)
	case match[2] != "":
		least, _ := strconv.Atoi(match[1])
		most, _ := strconv.Atoi(match[2])
		v.check(facet.Config{MinK: least, MaxK: most})
	}
	return []string{k}
}

// readScale reads a list of KIND and VIEW=KIND.
func readScale(v value) []string {
	scales := distinct(v, func(item value) string {
		scale := item.word()
		item.check(facet.Config{Scale: scale[strings.LastIndex(scale, "=")+1:]})
		return scale
	})
	if slices.Equal(scales, []string{"auto"}) {
		return nil
	}
	return scales
}

func readPrecision(v value) []string {
	v.check(facet.Config{Hardware: facet.Hardware{Precision: v.word()}})
	return unless("auto", v.word())
}

// check blames v for what is wrong with config.
func (v value) check(config facet.Config) {
	if err := config.Validate(); err != nil {
		v.fail("%w", err)
	}
}

// fileAndColumn matches what is surely meant as a file of labels, even if there is none.
var fileAndColumn = regexp.MustCompile(`(?i)^(.+?\.(?:csv|tsv|txt|xlsx|parquet|mat|npy|npz|h5|h5ad|h5mu|gz))(?::(.*))?$`)

// splitLabels takes FILE or FILE:COLUMN apart as --labels does, but looks for
// the file from dir. What neither is a file nor is named like one is a part of the input.
func splitLabels(dir, source string) (file, name string) {
	for end := len(source); end > 0; end = strings.LastIndex(source[:end], ":") {
		path := resolve(dir, source[:end])
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, strings.TrimPrefix(source[end:], ":")
		}
	}
	if parts := fileAndColumn.FindStringSubmatch(source); parts != nil {
		return resolve(dir, parts[1]), parts[2]
	}
	return "", source
}
