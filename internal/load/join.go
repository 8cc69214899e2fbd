package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// join finds which row of each view is which sample.
func (l *loader) join() (*layout, error) {
	if l.IDColumn == none {
		l.forgetHeaderIDs()
	}
	for _, b := range l.blocks {
		l.findIDVariable(b)
		features := b.columnNames
		if b.axis == Columns {
			features = b.rowNames
		}
		if err := cmp.Or(checkIDs(b.origin, b.ids()), checkUTF8(b.origin, "feature", features)); err != nil {
			return nil, err
		}
	}
	if first := l.blocks[0]; len(l.blocks) == 1 {
		return &layout{views: l.blocks, samples: first.samples(), ids: first.ids()}, nil
	}
	byID, err := l.haveIDs()
	switch {
	case err != nil:
		return nil, err
	case byID:
		return l.joinByID()
	}
	return l.joinByPosition()
}

// forgetHeaderIDs lets tables whose samples are columns be matched by position, where their headers cannot be joined.
func (l *loader) forgetHeaderIDs() {
	turned := filter(l.blocks, func(b *block) bool { return b.axis == Columns })
	if every(turned, func(b *block) bool { return allDifferent(b.ids()) && overlap(b.ids(), turned[0].ids()) >= 0.5 }) {
		return
	}
	for _, b := range turned {
		b.setIDs(nil)
	}
	for _, a := range l.annotations {
		if a.axis == Columns {
			a.IDs = nil
		}
	}
}

// haveIDs reports whether the views can be joined on the names of their rows. The row numbers of pandas
// and R are names where another table shows that they have stayed with their rows, filtered or shuffled.
func (l *loader) haveIDs() (bool, error) {
	named := filter(l.blocks, func(b *block) bool { return !b.countsRows() })
	if len(named) == 0 || !every(l.blocks, func(b *block) bool { return b.ids() != nil }) {
		return false, nil
	}
	for _, b := range filter(l.blocks, (*block).countsRows) {
		for _, other := range named {
			switch shared := overlap(b.ids(), other.ids()); {
			case arePaddedApart(other.ids(), b.ids()):
				return false, nil
			case shared == 1:
			case shared < 0.5, b.ids()[0] == "0" && oneOff(b.ids(), other.ids()):
				// Joined to ids that count from 1, the numbers of pandas would be one off.
				return false, nil
			case other.corner != "" && format.HeadingOf(other.corner) != format.RowNumbers:
				return false, fault.Input.Errorf("%s numbers its rows, and most of the numbers are ids in %s: if they are ids too use %v, and if not, give the table a column of ids",
					b.origin, other.origin, idOption.Is(other.corner))
			}
		}
	}
	return true, nil
}

func checkIDs(origin string, ids []string) error {
	if i := slices.Index(ids, ""); i >= 0 {
		return fault.Input.Errorf("%s: sample %d has no id: fill it in, or name another column with %v", origin, i+1, idOption)
	}
	if err := checkUTF8(origin, "id", ids); err != nil || allDifferent(ids) {
		return err
	}
	repeated := repeats(ids)
	if repeated == nil {
		return nil // Two hashes were equal by chance.
	}
	return fault.Input.Errorf("%s: duplicate ids %s: keep one row a sample, or name another column with %v (or none)",
		origin, examples(repeated), idOption)
}

func (l *loader) joinByPosition() (*layout, error) {
	found := &layout{views: l.blocks, samples: l.blocks[0].samples()}
	if at := slices.IndexFunc(l.blocks, func(b *block) bool { return b.samples() != found.samples }); at >= 0 {
		return nil, differentLengths(l.blocks[0], l.blocks[at])
	}
	withIDs := prefer(filter(l.blocks, func(b *block) bool { return b.ids() != nil }), func(b *block) bool { return !b.countsRows() })
	without := filter(l.blocks, func(b *block) bool { return b.ids() == nil || b.countsRows() })
	for _, a := range l.annotations {
		if a.owner != nil && a.owner.numbered && a.axis == Rows {
			a.IDs = nil
		}
	}
	if len(withIDs) > 0 {
		found.ids = withIDs[0].ids()
	}
	if len(withIDs) == 0 || withIDs[0].countsRows() {
		if !every(l.blocks, l.blocks[0].inSameFile) {
			l.decide("no ids: the views are matched row by row")
		}
		return found, nil
	}
	for _, b := range withIDs {
		if !slices.EqualFunc(b.ids(), found.ids, func(a, b string) bool { return a == b || folded(a) == folded(b) }) {
			return nil, fault.Input.Errorf("%s has no ids, and %s and %s list theirs differently: give it an id column, and name that with %v",
				without[0].origin, withIDs[0].origin, b.origin, idOption)
		}
	}
	l.warn("%s has no ids, so its rows are taken to be in the order of %s", without[0].origin, withIDs[0].origin)
	return found, nil
}

func differentLengths(a, b *block) error {
	err := fault.Input.Errorf("%s has %d %s but %s has %d: give every view a row for every sample, or use tables with ids (%v)",
		a.origin, a.samples(), a.axis, b.origin, b.samples(), idOption)
	if a.axis == Rows && b.axis == Rows && (a.fits(b.length(Columns)) || b.fits(a.length(Columns))) {
		return fault.Input.Errorf("%w; if samples are columns, use %v", err, samplesInOption.Is("columns"))
	}
	return err
}

// joinByID keeps every id of every block, in the order in which they first appear.
func (l *loader) joinByID() (*layout, error) {
	lists := collect(l.blocks, (*block).ids)
	found := &layout{views: l.blocks, ids: lists[0]}
	if !every(lists, func(ids []string) bool { return slices.Equal(ids, lists[0]) }) {
		var respelled []string
		found.ids, found.rows, _ = union(lists, canonical)
		if !slices.ContainsFunc(lists, func(ids []string) bool { return len(ids) == len(found.ids) }) {
			found.ids, found.rows, respelled = union(lists, matchingForm(lists...))
		}
		if stray := firstUnlinked(len(lists), len(found.ids), func(v, i int) bool { return found.rows[v][i] != absent }); stray != absent {
			return nil, noIDInCommon(l.blocks[0], l.blocks[stray])
		}
		if respelled != nil {
			l.decide("ids that differ only in case, outer spaces, leading zeros or a final .0 are the same sample: %s", examples(respelled))
		}
		if err := checkNearMisses(found); err != nil {
			return nil, err
		}
	}
	found.samples = len(found.ids)
	line := "joined on ids: " + counted(found.samples, "sample")
	for _, b := range l.blocks {
		if lacking := found.samples - b.samples(); lacking > 0 {
			line += fmt.Sprintf("; %s lacks %d", b.name, lacking)
		}
	}
	l.decide("%s", line)
	return found, nil
}

// union returns the ids of all the lists, where each list has each of them, and the further spellings that it met.
func union(lists [][]string, key func(id string) string) (ids []string, rows [][]int, respelled []string) {
	position := make(map[string]int, len(lists[0]))
	samples := collect(lists, func(list []string) []int {
		return collect(list, func(id string) int {
			k := key(id)
			at, ok := position[k]
			if !ok {
				at = len(ids)
				position[k], ids = at, append(ids, id)
			} else if ids[at] != id && canonical(ids[at]) != canonical(id) {
				respelled = append(respelled, id)
			}
			return at
		})
	})
	for _, listed := range samples {
		row := slices.Repeat([]int{absent}, len(ids))
		for i, sample := range listed {
			row[sample] = i
		}
		rows = append(rows, row)
	}
	return ids, rows, respelled
}

func noIDInCommon(a, b *block) error {
	err := fault.Input.Errorf("%s and %s have no id in common (%s against %s): spell the ids alike, or use %v or %v",
		a.origin, b.origin, examples(a.ids()), examples(b.ids()), idOption, samplesInOption)
	switch inColumns := samplesInOption.Is("columns"); {
	case a.axis == Rows && b.axis == Rows && overlap(a.columnNames, b.columnNames) >= 0.5:
		err = fault.Input.Errorf("%w; if the samples are the columns, use %v", err, inColumns)
	case a.length(Columns) == b.length(Columns) && a.length(Columns) > 1:
		err = fault.Input.Errorf("%w; if the samples are the %d columns, in the same order, use %v %v", err, a.length(Columns), inColumns, idOption.Is(none))
	}
	if a.axis == Rows && b.axis == Rows && a.samples() == b.samples() {
		err = fault.Input.Errorf("%w; if they are the %d rows, in the same order, use %v", err, a.samples(), idOption.Is(none))
	}
	return err
}

// firstUnlinked returns a view that no chain of shared samples links to the first, or absent.
func firstUnlinked(views, samples int, has func(v, i int) bool) int {
	linked := make([]bool, views)
	linked[0] = true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for v := range views {
			for i := 0; i < samples && !linked[v]; i++ {
				if has(queue[0], i) && has(v, i) {
					linked[v], queue = true, append(queue, v)
				}
			}
		}
	}
	return slices.Index(linked, false)
}

// findIDVariable names the samples of an array after a variable of its file:
// the one that --id-column names, or the only one of text, or named as ids, that
// differs for each sample.
func (l *loader) findIDVariable(b *block) {
	if b.variable == "" || l.IDColumn == none {
		return
	}
	candidates := filter(l.annotations, func(a *annotation) bool {
		if a.path != b.path || len(a.Classes) != b.samples() {
			return false
		}
		return a.name == l.IDColumn || l.IDColumn == "" && (a.isText || namesIDs(a.name)) && a.rank == unlikely && allDifferent(a.Classes)
	})
	if candidates = prefer(candidates, func(a *annotation) bool { return namesIDs(a.name) }); len(candidates) != 1 {
		return
	}
	b.setIDs(candidates[0].Classes)
	if candidates[0].IDs != nil {
		return
	}
	l.decide("%s: the ids are %s", b.path, candidates[0].name)
	for _, a := range l.annotations {
		if a.path == b.path && len(a.Classes) == len(b.ids()) {
			a.IDs = b.ids()
		}
	}
}

// checkNearMisses refuses ids that are never in the same table and differ only in punctuation or padding. R
// may have rewritten one of them, and yet CD4+ is not CD4-.
func checkNearMisses(found *layout) error {
	// A bare form is also listed without its breaks, where only an id that has none looks for it.
	whole, unbroken := make(map[string]int), make(map[string]int)
	var pairs, origins []string
	for i, id := range found.ids {
		if every(found.rows, func(view []int) bool { return view[i] != absent }) {
			continue
		}
		form := bare(id)
		joined := strings.ReplaceAll(form, string(numberBreak), "")
		j, seen := whole[form]
		if !seen && joined == form {
			j, seen = unbroken[form]
		} else if !seen {
			j, seen = whole[joined]
		}
		whole[form], unbroken[joined] = i, i
		if seen && every(found.rows, func(view []int) bool { return view[i] == absent || view[j] == absent }) {
			if pairs = append(pairs, fmt.Sprintf("%q and %q", found.ids[j], id)); origins == nil {
				origins = collect([]int{j, i}, func(sample int) string {
					return found.views[slices.IndexFunc(found.rows, func(view []int) bool { return view[sample] != absent })].origin
				})
			}
		}
	}
	if pairs == nil {
		return nil
	}
	return fault.Input.Errorf("%s and %s have ids that look alike (%s): spell them the same if they are one sample, and make a letter or a digit differ if they are two",
		origins[0], origins[1], firstFew(pairs, 3))
}
