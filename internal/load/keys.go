package load

import (
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// A key is a column whose values all differ. Where no name or place marks the ids, they are the key that the tables share.

const (
	// enoughKeys is the number of rows from which counts do not all differ, or count up, by chance.
	enoughKeys = 8
	// suspectKeys is the number of rows from which a feature of distinct integers gets a warning.
	suspectKeys = 3 * enoughKeys
	// fewKeys is the number of key columns beyond which they are large counts, some of which agree by chance.
	fewKeys = 4
	// exactIntegers is the least integer whose neighbours float32 cannot tell apart.
	exactIntegers = 1 << 24
)

// rankName is a measurement whose values all differ, and are the same in any table.
var rankName = regexp.MustCompile(`rank|order|position`)

// keyed is a table with its key columns.
type keyed struct {
	*sheet
	keys []int
	// byName holds the keys whose names say something, by their folded names.
	byName map[string]int
}

// findKeys gives ids to the tables whose own signs gave none, or none that another table has.
func (l *loader) findKeys(sheets []*sheet) error {
	tables := make([]keyed, len(sheets))
	for i, s := range sheets {
		tables[i] = keyed{sheet: s}
		if (len(sheets)+len(l.blocks) > 1 || l.labels.file != nil) && l.mayHaveOtherIDs(s, sheets) {
			if err := l.listKeys(&tables[i]); err != nil {
				return err
			}
		}
	}
	for _, step := range []func(keyed, []keyed) error{l.bySharedKey, l.byLeadingKey, l.byKnownKey, l.checkNamedKeys} {
		for i, t := range tables {
			if err := step(t, slices.Concat(tables[:i], tables[i+1:])); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacksIDs reports whether nothing but their numbers names the rows.
func (s *sheet) lacksIDs() bool { return s.id == absent || s.numbersRows() }

func (l *loader) mayHaveOtherIDs(s *sheet, sheets []*sheet) bool {
	if s.id == absent || l.IDColumn != "" || s.listsFeatures() {
		return s.id == absent
	}
	ids := s.cells(s.id)
	return isCounter(ids) || !slices.ContainsFunc(sheets, func(other *sheet) bool {
		// The first few ids nearly always show it, at no cost in memory.
		return other != s && other.id != absent &&
			(common(ids[:min(len(ids), suspectKeys)], other.cells(other.id)) > 0 || common(ids, other.cells(other.id)) > 0)
	})
}

// listKeys finds the columns of a table that could be its ids.
func (l *loader) listKeys(t *keyed) error {
	label, _ := t.column(l.labels.keyIn(t.path))
	// Beside ids that are more than a count, integers are measurements.
	integers := t.id == absent || isCounter(t.cells(t.id))
	candidates := filter(t.others(), func(j int) bool {
		c := t.Columns[j]
		return j != label && c.Group == "" && !l.expectsFeature(c.Name) && (isWords(c) || integers && t.mayBeKeys(j)) &&
			!means(c.Name, labelName) && !rankName.MatchString(letters(c.Name))
	})
	if long := filter(candidates, t.isRounded); len(long) <= 2*fewKeys {
		if err := t.keepText(long...); err != nil {
			return err
		}
	}
	if len(t.others()) > 1 {
		t.keys = filter(candidates, func(j int) bool {
			return !t.isRounded(j) && countDifferent(t.cells(j)) >= t.Numbers.Rows-allowedFaults(t.Numbers.Rows)
		})
	}
	t.byName = make(map[string]int)
	for _, j := range t.keys {
		if name := t.Columns[j].Name; !isGeneric(name) {
			t.byName[folded(name)] = j
		}
	}
	return nil
}

func isKey(cells []string) bool { return !slices.Contains(cells, "") && allDifferent(cells) }

// allowedFaults is how many of n ids may be blank or repeated in a column that is still
// recognised as ids, so that the join reports them and does not go by position.
func allowedFaults(n int) int { return n / 20 }

// mayBeKeys reports whether column j holds integers that nearly all differ, as far as float32 can tell.
func (s *sheet) mayBeKeys(j int) bool {
	if s.Columns[j].Number < 0 {
		return false
	}
	seen, faults := make(map[float32]bool), 0
	for i := range s.Numbers.Rows {
		x := s.number(i, j)
		if isNaN(x) || seen[x] && max(x, -x) < exactIntegers {
			faults++
		}
		if faults > allowedFaults(s.Numbers.Rows) || float64(x) > math.Floor(float64(x)) {
			return false
		}
		seen[x] = true
	}
	return every(s.Columns[j].Text, func(cell string) bool { return isInteger(folded(cell)) || format.IsMissing(cell) })
}

// isRounded reports whether all that was kept of column j are numbers too long for float32.
func (s *sheet) isRounded(j int) bool {
	for i := 0; s.Columns[j].Text == nil && i < s.Numbers.Rows; i++ {
		if x := s.number(i, j); max(x, -x) >= exactIntegers {
			return true
		}
	}
	return false
}

// shares returns the share of key j that is among the values, or 0 if chance explains it. Values that
// never repeat within a column hardly meet between two, unless very many columns are tried.
func (t keyed) shares(j int, values []string) float64 {
	unpadded := func(id string) string { return strings.TrimLeft(id, "0") }
	cells := t.cells(j)
	count, most := common(collect(cells, unpadded), collect(values, unpadded)), min(len(cells), len(values))
	leads := t.lacksIDs() && j == t.id+1
	switch {
	case count >= enoughKeys+2*bits.Len(uint(len(t.keys)-1)) && isKey(cells), count == most && most >= enoughKeys:
	case 2*count >= most && (leads || count >= suspectKeys || len(t.keys) <= fewKeys && count > 2):
	default:
		return 0
	}
	return float64(count) / float64(most)
}

// best returns the key with the highest score above 0, or absent.
func (t keyed) best(score func(j int) float64) int {
	best, highest := absent, 0.0
	for _, j := range t.keys {
		if s := score(j); s > highest {
			best, highest = j, s
		}
	}
	return best
}

// bySharedKey takes for ids a key that another table has under the same name. Two counts of the rows always agree, and show nothing.
func (l *loader) bySharedKey(t keyed, others []keyed) error {
	reordered := make(map[int]bool)
	j := t.best(func(j int) (share float64) {
		for _, other := range others {
			at, ok := other.byName[folded(t.Columns[j].Name)]
			if ok && (!isCounter(t.cells(j)) || !isCounter(other.cells(at))) {
				share = max(share, t.shares(j, other.cells(at)))
				reordered[j] = reordered[j] || !slices.Equal(t.cells(j), other.cells(at))
			}
		}
		return share
	})
	switch {
	case j == absent:
	case t.declaresIDs(others) && l.SamplesIn != Columns && format.HeadingOf(t.Columns[j].Name) != format.FeatureIDs:
		// Wells and positions in a run are shared too, and would pair the wrong samples.
		return t.unsharedIDs(j, others)
	case t.lacksIDs() || !isCounter(t.cells(t.id)):
		t.id = j
	case reordered[j]:
		return t.rivalIDs(j)
	}
	return nil
}

// byLeadingKey takes for ids a first column of integers that no measurement would have, or that a model does not use.
func (l *loader) byLeadingKey(t keyed, _ []keyed) error {
	j := t.leadingKeys()
	if label, _ := t.column(l.labels.keyIn(t.path)); j == absent || j == label || l.IDColumn != "" && t.id != absent || l.expectsFeature(t.Columns[j].Name) {
		return nil
	}
	keys := t.cells(j)
	padded := slices.ContainsFunc(keys, func(key string) bool { return len(key) > 1 && strings.HasPrefix(key, "0") })
	if padded || t.HasHeader && (l.knowsFeatures() || len(keys) >= enoughKeys && isCounter(keys)) {
		t.id = j
	}
	return nil
}

// byKnownKey takes for ids a key whose values are the ids of another view. It asks about
// integers that are only another table's key, under another name.
func (l *loader) byKnownKey(t keyed, others []keyed) error {
	if !t.lacksIDs() {
		return nil
	}
	known := collect(filter(l.blocks, func(b *block) bool { return b.rowNames != nil && !b.numbered }), func(b *block) []string { return b.rowNames })
	for _, other := range others {
		if !other.lacksIDs() {
			known = append(known, other.cells(other.id))
		}
	}
	if labels := l.labels.file; labels != nil && !sameFile(labels.path, t.path) {
		known = append(known, filter(append([][]string{labels.IDs}, labels.keys...), func(ids []string) bool { return ids != nil && !isCounter(ids) })...)
	}
	for _, ids := range known {
		if j := t.best(func(j int) float64 { return t.shares(j, ids) }); j != absent {
			t.id = j
			return nil
		}
	}
	for _, other := range others {
		for _, at := range other.likelyKeys() {
			for _, j := range t.likelyKeys() {
				if t.Numbers.Rows >= enoughKeys && t.shares(j, other.cells(at)) > 0 {
					return fault.Input.Errorf("%s: column %s holds distinct integers (%s) that %s has too, and could be ids or a feature: use %v or %v",
						t.origin, t.title(j), firstFew(t.cells(j), 3), other.origin, idOption.Is(t.key(j)), idOption.Is(none))
				}
			}
		}
	}
	return nil
}

// likelyKeys returns the keys of integers if they are few, and otherwise those at the table's sides.
func (t keyed) likelyKeys() []int {
	return filter(t.keys, func(j int) bool {
		return t.Columns[j].Number >= 0 && (len(t.keys) <= fewKeys || j <= t.id+1 || j == len(t.Columns)-1)
	})
}

// leadingKeys returns the first column, after any row numbers, if it holds integers that all differ, or else absent.
func (s *sheet) leadingKeys() int {
	j := s.id + 1
	if !s.lacksIDs() || len(s.Columns) < j+2 || s.dropped[j] || s.Columns[j].Group != "" || means(s.Columns[j].Name, labelName) ||
		!s.mayBeKeys(j) || s.isRounded(j) || !isKey(s.cells(j)) || !every(s.cells(j), isInteger) {
		return absent
	}
	return j
}

// loneKeys returns, for a table without ids, its leading or only feature of distinct integers, or absent.
func (s *sheet) loneKeys(features []int) int {
	if !s.lacksIDs() || s.Numbers.Rows < suspectKeys {
		return absent
	}
	if j := s.leadingKeys(); slices.Contains(features, j) {
		return j
	}
	if keys := filter(features, s.mayBeKeys); len(keys) == 1 && len(features) > 1 && isKey(s.cells(keys[0])) {
		return keys[0]
	}
	return absent
}
