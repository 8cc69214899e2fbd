package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/facetclust/facet/internal/load/arrange"
	"github.com/facetclust/facet/internal/matrix"
)

// join lines up the rows of the blocks, and makes them the views.
func (l *loader) join() error {
	for _, b := range l.blocks {
		l.findIDVariable(b)
		if err := cmp.Or(checkIDs(b.origin, b.rowNames), checkUTF8(b.origin, "feature", b.columnNames)); err != nil {
			return err
		}
	}
	if only := l.blocks[0]; len(l.blocks) == 1 {
		l.data.IDs = only.rowNames
		l.addView(only, only.values, only.present)
		return nil
	}
	if every(l.blocks, l.hasIDs) {
		return l.joinByID()
	}
	return l.joinByPosition()
}

// hasIDs reports whether a block's row names can be joined on. Row numbers can
// only where the other tables have the same ones, filtered or shuffled: joined
// to ids that count from 1, those of pandas would be one off.
func (l *loader) hasIDs(b *block) bool {
	if !b.numbered {
		return b.rowNames != nil
	}
	others := filter(l.blocks, func(other *block) bool { return !other.numbered })
	return len(others) > 0 && every(others, func(other *block) bool { return overlap(b.rowNames, other.rowNames) == 1 })
}

// findIDVariable names the samples of an array after a variable of its file:
// the one that --id-column names, or the only one of text, or named as ids, that
// differs for each sample.
func (l *loader) findIDVariable(b *block) {
	if b.variable == "" || l.IDColumn == none {
		return
	}
	candidates := filter(l.annotations, func(a *annotation) bool {
		if a.path != b.path || len(a.Classes) != b.length(Rows) {
			return false
		}
		return a.name == l.IDColumn || l.IDColumn == "" && (a.isText || namesIDs(a.name)) && a.rank == unlikely && allDifferent(a.Classes)
	})
	if candidates = prefer(candidates, func(a *annotation) bool { return namesIDs(a.name) }); len(candidates) != 1 {
		return
	}
	b.rowNames = candidates[0].Classes
	if candidates[0].IDs != nil {
		return
	}
	l.decide("%s: the ids are %s", b.path, candidates[0].name)
	for _, a := range l.annotations {
		if a.path == b.path && len(a.Classes) == len(b.rowNames) {
			a.IDs = b.rowNames
		}
	}
}

func checkIDs(origin string, ids []string) error {
	if i := slices.Index(ids, ""); i >= 0 {
		return fmt.Errorf("%s: sample %d has no id: fill it in, or name another column with --id-column", origin, i+1)
	}
	if err := checkUTF8(origin, "id", ids); err != nil {
		return err
	}
	if allDifferent(ids) {
		return nil
	}
	var repeated []string
	for _, same := range groupBy(ids, canonical) {
		if len(same) > 1 {
			repeated = append(repeated, same[0])
		}
	}
	if repeated == nil {
		return nil // Two hashes were equal by chance.
	}
	return fmt.Errorf("%s: duplicate ids %s: keep one row a sample, or name another column with --id-column (or none)",
		origin, examples(repeated))
}

func (l *loader) joinByPosition() error {
	n := l.blocks[0].length(Rows)
	if !every(l.blocks, func(b *block) bool { return b.length(Rows) == n }) {
		return differentLengths(l.blocks)
	}
	withIDs := prefer(filter(l.blocks, func(b *block) bool { return b.rowNames != nil }), func(b *block) bool { return !b.numbered })
	without := filter(l.blocks, func(b *block) bool { return b.rowNames == nil || b.numbered })
	for _, a := range l.annotations {
		if a.owner != nil && a.owner.numbered && a.axis == Rows {
			a.IDs = nil
		}
	}
	if len(withIDs) > 0 {
		l.data.IDs = withIDs[0].rowNames
	}
	if len(withIDs) > 0 && !withIDs[0].numbered {
		for _, b := range withIDs {
			if !slices.Equal(b.rowNames, l.data.IDs) {
				return fmt.Errorf("%s has no ids, and %s and %s list theirs differently: give it an id column, and name that with --id-column",
					without[0].origin, withIDs[0].origin, b.origin)
			}
		}
		l.warn("%s has no ids, so its rows are taken to be in the order of %s", without[0].origin, withIDs[0].origin)
	} else if !every(l.blocks, l.blocks[0].inSameFile) {
		l.decide("no ids: the views are matched row by row")
	}
	for _, b := range l.blocks {
		l.addView(b, b.values, b.present)
	}
	return nil
}

func differentLengths(blocks []*block) error {
	a := blocks[0]
	b := blocks[slices.IndexFunc(blocks, func(b *block) bool { return b.length(Rows) != a.length(Rows) })]
	way := "give every view a row for every sample, or use tables with ids (--id-column)"
	if a.axis == Rows && b.axis == Rows && (a.fits(b.length(Columns)) || b.fits(a.length(Columns))) {
		way += "; if samples are columns, use --samples-in columns"
	}
	return fmt.Errorf("%s has %d %s but %s has %d: %s", a.origin, a.length(Rows), a.axis, b.origin, b.length(Rows), way)
}

// joinByID keeps every id of every block, in the order in which they first appear.
func (l *loader) joinByID() error {
	position := make(map[string]int, len(l.blocks[0].rowNames))
	var ids []string
	samples := make([][]int, len(l.blocks))
	for v, b := range l.blocks {
		samples[v] = collect(b.rowNames, func(id string) int {
			at, ok := position[canonical(id)]
			if !ok {
				at = len(ids)
				position[canonical(id)], ids = at, append(ids, id)
			}
			return at
		})
	}
	l.data.IDs = ids
	rows := make([][]int, len(l.blocks))
	for v, b := range l.blocks {
		rows[v] = slices.Repeat([]int{absent}, len(ids))
		present := make([]bool, len(ids))
		for i, sample := range samples[v] {
			rows[v][sample], present[sample] = i, b.present[i]
		}
		l.addView(b, arrange.PickRows(b.values, rows[v]), present)
	}
	if stray := firstUnconnected(rows); stray != absent {
		a, b := l.blocks[0], l.blocks[stray]
		return fmt.Errorf("%s and %s have no id in common (%s against %s): spell the ids alike, or use --id-column or --samples-in",
			a.origin, b.origin, examples(a.rowNames), examples(b.rowNames))
	}
	line := "joined on ids: " + counted(len(ids), "sample")
	for _, b := range l.blocks {
		if lacking := len(ids) - len(b.rowNames); lacking > 0 {
			line += fmt.Sprintf("; %s lacks %d", b.name, lacking)
		}
	}
	l.decide("%s", line)
	l.warnOfNearMisses(rows)
	return nil
}

func (l *loader) addView(b *block, values matrix.Source, present []bool) {
	if !slices.Contains(present, false) {
		present = nil
	}
	l.data.Views = append(l.data.Views, View{Name: b.name, Features: b.columnNames, Values: values, Present: present, Origin: b.origin, Kind: b.kind})
}

// firstUnconnected returns a view that no chain of shared samples links to the first, or absent.
func firstUnconnected(rows [][]int) int {
	linked := make([]bool, len(rows))
	linked[0] = true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for v := range rows {
			if !linked[v] && shareSample(rows[queue[0]], rows[v]) {
				linked[v], queue = true, append(queue, v)
			}
		}
	}
	return slices.Index(linked, false)
}

func shareSample(a, b []int) bool {
	for i := range a {
		if a[i] != absent && b[i] != absent {
			return true
		}
	}
	return false
}

// warnOfNearMisses finds ids that are never in the same table and differ only
// in case, punctuation or leading zeros, as happens when a spreadsheet or R rewrites them.
func (l *loader) warnOfNearMisses(rows [][]int) {
	first := make(map[string]int)
	var pairs []string
	for i, id := range l.data.IDs {
		if every(rows, func(view []int) bool { return view[i] != absent }) {
			continue
		}
		key := strings.TrimLeft(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, id), "0")
		if j, ok := first[key]; !ok {
			first[key] = i
		} else if every(rows, func(view []int) bool { return view[i] == absent || view[j] == absent }) {
			pairs = append(pairs, fmt.Sprintf("%q and %q", l.data.IDs[j], id))
		}
	}
	if pairs != nil {
		l.warn("ids that look alike count as different samples: %s", firstFew(pairs, 3))
	}
}
