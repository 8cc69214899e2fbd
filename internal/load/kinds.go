package load

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/facetclust/facet/fault"
)

// The kinds of view that bear on how a file is read. Package dataset lists them all.
const (
	categorical = "categorical"
	mixed       = "mixed"
	counts      = "counts"
	binary      = "binary"
)

func readsWords(kind string) bool { return kind == categorical || kind == mixed }

// kindKeys returns the keys of Options.KindOf that name a view, which has the given position from 1.
func (l *loader) kindKeys(b *block, position int) []string {
	return filter(slices.Sorted(maps.Keys(l.KindOf)), func(key string) bool {
		isPosition := key == strconv.Itoa(position) && !slices.ContainsFunc(l.blocks, func(other *block) bool { return other.name == key })
		return isPosition || b.answersTo(key) || strings.EqualFold(key, b.name)
	})
}

// assignKinds gives each view the kind that the options name, or else the model, or else its format.
func (l *loader) assignKinds() error {
	used := make(map[string]bool)
	for i, b := range l.blocks {
		known := l.schemaOf(b.name, b.columnNames)
		b.kind = cmp.Or(l.Kind, known.Kind, b.kind)
		for n, key := range l.kindKeys(b, i+1) {
			if n > 0 && l.KindOf[key] != b.kind {
				return fault.Usage.Errorf("%v gives %s two kinds, %s and %s: keep one", kindOfOption, b.name, b.kind, l.KindOf[key])
			}
			b.kind, used[key] = l.KindOf[key], true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.KindOf)) {
		if !used[key] {
			return fault.Input.Errorf("%v: no such view; give a name or a position from 1 to %d of %s",
				kindOfOption.Is(key+"="+l.KindOf[key]), len(l.blocks), list(blockNames(l.blocks)))
		}
	}
	return nil
}

// kindOfTable returns the kind that a table will have if it is the next view, which says whether its words are read.
func (l *loader) kindOfTable(s *sheet) string {
	b := &block{name: s.name, cell: s.Sheet, path: s.path}
	position := 1 + len(filter(l.blocks, func(other *block) bool { return slices.Index(l.paths, other.path) <= slices.Index(l.paths, s.path) }))
	if len(l.Views) > 0 {
		position = 1 + slices.IndexFunc(l.Views, func(key string) bool { return b.answersTo(key) || key == strconv.Itoa(position) })
	}
	if keys := l.kindKeys(b, position); len(keys) > 0 {
		return l.KindOf[keys[0]]
	}
	// A model's columns of words are known by their names, which are those of the rows if the samples are columns.
	if s.id != absent && l.Kind == "" && len(l.Expect) > 0 {
		known := l.schemaOf(s.name, s.cells(s.id))
		return known.Kind
	}
	return l.Kind
}
